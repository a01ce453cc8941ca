// The whole path from a source's files to a target's plan. `src/write/writer.ts` puts a plan on disk.
//
//   files ─► read ─► normalize ─► gather ─► resolve ─► emit ─► write
import type { Adapter } from "./adapter.ts";
import { wordFinder } from "./body/words.ts";
import { emit } from "./emit/loop.ts";
import { DiskFiles } from "./files/disk-files.ts";
import type { Location } from "./files/locate.ts";
import type { SourceTree, TreeOptions } from "./files/tree.ts";
import { gather } from "./gather/index.ts";
import type { Destination, TargetOptions } from "./model/adapter.ts";
import type { Diagnostic } from "./model/diagnostic.ts";
import type { Source } from "./model/package.ts";
import type { Plan } from "./model/plan.ts";
import { normalizeSource } from "./normalize/source.ts";
import { readSource } from "./read/source.ts";
import { ADAPTERS, hookTranslatorOf, loadFormats, settingsFor } from "./registry.ts";
import { resolveFor } from "./resolve/target.ts";

export interface Loaded {
  source: Source;
  tree: SourceTree;
  isRemote: boolean;
  diagnostics: Diagnostic[];
}

export type LoadOptions = Partial<Pick<TreeOptions, "files" | "exclusions" | "unshipped" | "keepsIgnored">>;

const findWords = wordFinder(ADAPTERS.map(({ vocabulary }) => vocabulary));

/** From files to the neutral model. It runs once, however many targets follow. */
export async function load(
  location: Location,
  { files = new DiskFiles(), ...options }: LoadOptions = {},
): Promise<Loaded> {
  const formats = await loadFormats();
  const documents = readSource(location, formats, { ...options, files });
  const normalized = normalizeSource(documents, formats.readers[0], ADAPTERS);
  const isRemote = location.pin !== undefined;
  return { ...gather(normalized, documents.tree, isRemote, findWords), tree: documents.tree, isRemote };
}

/** From the model to the files and settings of one target. Nothing here touches the disk. */
export async function planFor(
  source: Source,
  adapter: Adapter,
  destination: Destination,
  options: TargetOptions = {},
): Promise<Plan> {
  const target = await adapter.target();
  const view = resolveFor(source, adapter.id, target.layouts[destination.layout]);
  return emit(
    view,
    target,
    { ...destination, settings: settingsFor(adapter, source.config, options) },
    { translators: hookTranslatorOf, vocabulary: adapter.vocabulary, findWords },
  );
}
