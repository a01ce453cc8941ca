// Decides which clients can load a source as its author wrote it.
import { basename } from "node:path";
import type { OwnFormat } from "../../model/offers.ts";
import type { Loaded } from "../../pipeline.ts";
import { ADAPTERS, loadFormats } from "../../registry.ts";
import { type FoundPlugins, findPlugins } from "./plugins.ts";

/** A source, as one client's own format. */
export type OwnSource = { format: OwnFormat } & (
  | (FoundPlugins & {
      kind: "plugins";
      /** Another format leads, and gives the skills. */
      isPort: boolean;
    })
  | {
      kind: "client-folder";
      /** The source is that folder itself, and not the project around it. */
      isRoot: boolean;
    }
);

/** By the id of the client's adapter. A plain folder of skills is in no client's format. */
export async function findOwnSources({ source, tree }: Loaded): Promise<Map<string, OwnSource>> {
  const { root, packages } = source;
  const found = new Map<string, OwnSource>();
  const clientFolder = packages.find(({ origin }) => origin === "client-folder")?.folder;
  const { readers } = await loadFormats();
  const owner =
    clientFolder === undefined
      ? undefined
      : (readers.find((reader) => reader.clientFolder.name === (clientFolder || basename(root))) ??
        readers.find((reader) => reader.clientFolder.isHome?.(tree)));
  let hasLeader = false;
  for (const reader of readers) {
    const client = await ADAPTERS.find(({ id }) => id === reader.id)?.client?.();
    const format = await client?.ownFormat();
    const listed = format && findPlugins(root, format, packages);
    // Beside a leading marketplace, another client's manifest may be for a folder that is no package of the source.
    const isBuilt = listed?.plugins.some((plugin) => packages.some(({ folder }) => folder === plugin.folder));
    if (format && listed && (!hasLeader || isBuilt))
      found.set(reader.id, { kind: "plugins", format, ...listed, isPort: hasLeader });
    else if (format && reader === owner)
      found.set(reader.id, { kind: "client-folder", format, isRoot: clientFolder === "" });
    hasLeader ||= found.size > 0 || reader.findManifest(tree, "") !== undefined;
  }
  return found;
}
