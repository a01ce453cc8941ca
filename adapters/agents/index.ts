import type { Adapter } from "../../src/model/adapter.ts";

export const agents: Adapter = {
  id: "agents",
  title: "Agent Skills",
  aliases: ["agent-skills", "opencode", "copilot", "copilot-cli", "cursor"],
  isDefault: false,
  compiler: async () => (await import("./compiler.ts")).compiler,
};
