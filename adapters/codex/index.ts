import type { Adapter } from "../../src/adapter.ts";
import { folders } from "./folders.ts";
import { vocabulary } from "./vocabulary.ts";

export const codex: Adapter = {
  id: "codex",
  title: "Codex",
  aliases: ["codex-cli", "codex-appserver", "openai"],
  isDefault: true,
  takesReadyMade: true,
  folders,
  vocabulary,
  reader: async () => (await import("./reader.ts")).reader,
  hookTranslator: async () => (await import("./translator.ts?bundle")).default,
  target: async () => (await import("./target.ts")).target,
  client: async () => (await import("./client.ts")).client,
  hookTrust: async () => (await import("./trust.ts")).hookTrust,
};
