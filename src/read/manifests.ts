// Plugin and marketplace manifests, and the metadata that they give a package.
import { posix } from "node:path";
import * as z from "zod/mini";
import type { Node, SourceTree } from "../files/tree.ts";
import { type Diagnostic, diagnostic, fail } from "../model/diagnostic.ts";
import { parseWith } from "../model/forms.ts";
import type { Metadata } from "../model/package.ts";
import { METADATA } from "../model/schemas.ts";
import { defined, isRecord } from "../util/collections.ts";
import { parseJson } from "./json.ts";

export interface Manifest {
  file: string;
  data: Record<string, unknown>;
}

/** The JSON file at a path, if there is one. */
export function readManifest(tree: SourceTree, path: string): Manifest | undefined {
  const node = tree.find(path);
  if (!node || node.isFolder) return undefined;
  const data = parseJson(tree.text(node), node.path);
  if (!isRecord(data)) fail("invalid-config", "The file must hold a JSON object.", { file: node.path });
  return { file: node.path, data };
}

export function metadataOf(manifest: Manifest | undefined): Partial<Metadata> {
  if (!manifest) return {};
  const given = Object.entries(manifest.data).filter(
    ([key, value]) => key in METADATA && value !== null && value !== "",
  );
  const parsed = parseWith(z.object(METADATA), Object.fromEntries(given));
  return "value" in parsed ? defined(parsed.value) : fail("invalid-config", parsed.problem, { file: manifest.file });
}

/** How a port describes the package to its own client. The name and the version are the leader's. */
export function descriptionOf(manifest: Manifest | undefined): Partial<Metadata> {
  const { name, version, ...description } = metadataOf(manifest);
  return description;
}

/** What a path in a manifest leads to. It cannot leave the source. */
export function follow(
  tree: SourceTree,
  folder: string,
  path: string,
  file: string,
  diagnostics: Diagnostic[],
): Node | undefined {
  const joined = posix.join(folder, path.replaceAll("\\", "/")).replace(/\/$/, "");
  const node = tree.find(joined === "." ? "" : joined);
  if (!node) diagnostics.push(diagnostic("path-missing", `"${path}" is not in the source.`, { file }));
  return node;
}

/** The values of a key that takes one value or a list. */
export function valuesOf(manifest: Manifest | undefined, key: string): unknown[] {
  return [manifest?.data[key] ?? []].flat();
}
