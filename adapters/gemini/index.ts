import type { Adapter } from "../../src/adapter.ts";
import { folders } from "./folders.ts";
import { vocabulary } from "./vocabulary.ts";

export const gemini: Adapter = {
  id: "gemini",
  title: "Gemini CLI",
  aliases: ["gemini-cli", "gemini-headless", "google"],
  isDefault: true,
  options: [{ name: "mode", values: ["auto", "inline", "native"], description: "What the GEMINI.md block holds" }],
  folders,
  vocabulary,
  reader: async () => (await import("./reader.ts")).reader,
  hookTranslator: async () => (await import("./translator.ts?bundle")).default,
  target: async () => (await import("./target.ts")).target,
  client: async () => (await import("./client.ts")).client,
};
