import type { Adapter } from "../../src/adapter.ts";
import { folders } from "./folders.ts";
import { vocabulary } from "./vocabulary.ts";

export const claude: Adapter = {
  id: "claude",
  title: "Claude Code",
  aliases: ["claude-code", "claude-sdk", "anthropic"],
  isDefault: true,
  folders,
  vocabulary,
  reader: async () => (await import("./reader.ts")).reader,
  target: async () => (await import("./target.ts")).target,
  client: async () => (await import("./client.ts")).client,
};
