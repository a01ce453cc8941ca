import type { Adapter } from "../../src/adapter.ts";
import { folders } from "./folders.ts";
import { vocabulary } from "./vocabulary.ts";

export const agents: Adapter = {
  id: "agents",
  title: "Agent Skills",
  aliases: ["agent-skills", "opencode", "copilot", "copilot-cli", "cursor"],
  isDefault: false,
  folders,
  vocabulary,
  reader: async () => (await import("./reader.ts")).reader,
  target: async () => (await import("./target.ts")).target,
};
