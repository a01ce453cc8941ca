import type { Adapter } from "../../src/model/adapter.ts";
import { folders } from "./folders.ts";

export const codex: Adapter = {
  id: "codex",
  title: "Codex",
  aliases: ["codex-cli", "codex-appserver"],
  isDefault: true,
  takesReadyMade: true,
  folders,
  compiler: async () => (await import("./target.ts")).compiler,
  client: async () => (await import("./client.ts")).client,
  hookTrust: async () => (await import("./trust.ts")).hookTrust,
};
