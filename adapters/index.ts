import type { Adapter } from "../src/adapter.ts";
import { agents } from "./agents/index.ts";
import { claude } from "./claude/index.ts";
import { codex } from "./codex/index.ts";
import { gemini } from "./gemini/index.ts";

/** The registry. A new client is one folder and one entry here. */
export const ADAPTERS: readonly Adapter[] = [claude, codex, gemini, agents];
