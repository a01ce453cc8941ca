// Hooks and tool lists of Claude Code's format.
import { CASES } from "../conformance/cases.ts";
import { compareWithSource, PLACES } from "./compare.ts";

compareWithSource(CASES, [...PLACES, ["codex", "newest model"]], "../snapshots/conformance.txt");
