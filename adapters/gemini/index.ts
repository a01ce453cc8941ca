import type { Adapter } from "../../src/model/adapter.ts";
import { folders } from "./folders.ts";

export const gemini: Adapter = {
  id: "gemini",
  title: "Gemini CLI",
  aliases: ["gemini-cli", "gemini-headless"],
  isDefault: true,
  options: [{ name: "mode", values: ["auto", "inline", "native"], description: "What the GEMINI.md block holds" }],
  folders,
  compiler: async () => (await import("./target.ts")).compiler,
  client: async () => (await import("./client.ts")).client,
};
