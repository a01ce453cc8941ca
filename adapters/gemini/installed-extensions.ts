// The user's extensions stay on in a session, without their skills and commands.
import { join } from "node:path";
import { printJson } from "../../src/emit/print.ts";
import { namesIn, statIfPresent } from "../../src/files/system.ts";
import { carry, readSettings, type Settings } from "../../src/launch/user-files.ts";
import type { SessionSetup } from "../../src/model/client.ts";

const MANIFEST = "gemini-extension.json";
const HOOKS = "hooks/hooks.json";
const INSTALL_RECORD = ".gemini-extension-install.json";
const NOT_LINKED = [MANIFEST, INSTALL_RECORD, "hooks", "skills", "commands"];

/** A hook or a server may use any file of its extension, so it keeps running in the installed one. */
function inOwnFolder(settings: Settings, root: string): string {
  const fill = (_: string, value: unknown): unknown =>
    typeof value === "string" ? value.replaceAll("${extensionPath}", () => root) : value;
  return printJson(JSON.parse(JSON.stringify(settings), fill));
}

/** `folder` is the user's `.gemini`. */
export function installedExtensions(folder: string): Pick<SessionSetup, "seeds" | "links" | "copies"> {
  const [from, to] = [join(folder, "extensions"), ".gemini/extensions"];
  const setup = {
    seeds: {} as Record<string, string>,
    links: [] as SessionSetup["links"],
    copies: carry(from, to, ["extension-enablement.json"]),
  };
  for (const name of namesIn(from).filter((entry) => statIfPresent(join(from, entry))?.isDirectory())) {
    const record = readSettings(join(from, name, INSTALL_RECORD));
    const isLinked = record.type === "link";
    const root = isLinked ? String(record.source) : join(from, name);
    if (!statIfPresent(join(root, MANIFEST))) continue;
    const place = `${to}/${name}`;
    for (const path of [MANIFEST, HOOKS].filter((file) => statIfPresent(join(root, file))))
      setup.seeds[`${place}/${path}`] = inOwnFolder(readSettings(join(root, path)), root);
    // The record gives the extension its id, under which its settings are stored.
    if (record.type)
      setup.seeds[`${place}/${INSTALL_RECORD}`] = printJson({
        ...record,
        type: isLinked ? "local" : record.type,
        autoUpdate: false,
      });
    if (isLinked) setup.copies.push(...carry(join(from, name), place, [".env"]));
    const linked = namesIn(root).filter((entry) => !NOT_LINKED.includes(entry) && !(isLinked && entry === ".env"));
    setup.links.push(...carry(root, place, linked));
  }
  return setup;
}
