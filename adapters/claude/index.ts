import type { Adapter } from "../../src/model/adapter.ts";
import { folders } from "./folders.ts";

export const claude: Adapter = {
  id: "claude",
  title: "Claude Code",
  aliases: ["claude-code", "claude-sdk"],
  isDefault: true,
  folders,
  compiler: async () => (await import("./target.ts")).compiler,
  client: async () => (await import("./client.ts")).client,
};
