// Checks the files of a publish for secrets and untracked sources, as a published file cannot be taken back.
import { relative } from "node:path";
import { untrackedIn } from "../../files/git.ts";
import { overlapping, searchableText } from "../../files/secrets.ts";
import { eachChunk } from "../../files/system.ts";
import type { Env } from "../../model/client.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { PlannedFile } from "../../model/plan.ts";
import type { Loaded } from "../../pipeline.ts";
import { unique, uniqueBy } from "../../util/collections.ts";
import { joined } from "../../util/content.ts";
import { lineage, toSlashes } from "../../util/paths.ts";
import { allHooks } from "../../util/variants.ts";
import { checkFiles } from "../check/files.ts";
import { findSecret, secretAt } from "../check/secrets.ts";
import { applySeverities } from "../shared/severities.ts";

/** The source file that a planned one is made from. */
function originOf(file: PlannedFile, root: string): string {
  return "copy" in file && file.copy.from ? toSlashes(relative(root, file.copy.from)) : file.owner;
}

function secretIn(file: PlannedFile): string | undefined {
  if ("content" in file) return findSecret(joined(file.content))?.text;
  let secret: string | undefined;
  const search = (bytes: Buffer): void => {
    secret ??= findSecret(searchableText(bytes))?.text;
  };
  if (file.copy.bytes) search(Buffer.from(file.copy.bytes));
  else eachChunk(file.copy.from, overlapping(search));
  return secret;
}

/** Each likely secret, as an error unless its author has silenced it. */
export function findSecrets(files: PlannedFile[], loaded: Loaded, env: Env): Diagnostic[] {
  // The source is searched first, as that gives line numbers. A secret found only in the output is reported at its
  // source file.
  const inSource = checkFiles(loaded, env).filter(({ code }) => code === "secret");
  const distinct = uniqueBy(files, (file) => ("copy" in file ? `${file.copy.from} ${file.copy.hash}` : file.path));
  const inOutput = distinct.flatMap((file) => {
    const secret = secretIn(file);
    return secret ? secretAt(secret, originOf(file, loaded.source.root) || undefined) : [];
  });
  const isKnown = ({ file, message }: Diagnostic): boolean =>
    inSource.some((found) => found.file === file || (found.message === message && !file));
  const all = [...inSource, ...uniqueBy(inOutput, ({ file }) => String(file)).filter((found) => !isKnown(found))];
  return applySeverities(loaded.source, all).diagnostics.map((found) => ({ ...found, severity: "error" }));
}

/** The source files that git does not track, that the config's `include` does not name, and that would be published. */
export function untrackedSources(files: PlannedFile[], { source, tree }: Loaded, env: Env): string[] {
  const untracked = new Set(
    untrackedIn(source.root, env, "--exclude-standard")?.map((path) => path.replace(/\/$/, "")),
  );
  const settings = source.packages.flatMap((pkg) => [...allHooks(pkg), ...pkg.servers].map(({ file }) => file));
  const origins = unique([...files.map((file) => originOf(file, source.root)), ...settings]);
  return origins.filter((path) => lineage(path).some((step) => untracked.has(step)) && !tree.isIncluded(path));
}
