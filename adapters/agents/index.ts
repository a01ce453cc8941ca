import type { Adapter } from "../../src/model/adapter.ts";
import { folders } from "./folders.ts";

export const agents: Adapter = {
  id: "agents",
  title: "Agent Skills",
  aliases: ["agent-skills", "opencode", "copilot", "copilot-cli", "cursor"],
  isDefault: false,
  folders,
  compiler: async () => (await import("./target.ts")).compiler,
};
