// Finds and loads the sources that a user names.
import { resolve } from "node:path";
import { fail } from "../../model/diagnostic.ts";
import type { Selection, Source } from "../../model/package.ts";
import { type Loaded, load } from "../../pipeline.ts";
import { groupBy, uniqueBy } from "../../util/collections.ts";
import { type UserOptions, userOf } from "../../util/user.ts";
import { type ConsentOptions, grantsOf, requireConsent } from "./consent.ts";
import { findSource, type SourceOptions } from "./find.ts";
import { diagnosticsFor, select, selectFrom } from "./select.ts";

/** Loads one source. A session sets `keepsIgnored`, as its copies of git-ignored files never leave this machine. */
export async function openSource(options: SourceOptions & Selection, keepsIgnored = false): Promise<Loaded> {
  return selectFrom(await load(await findSource(options), { keepsIgnored }), options);
}

function emptySource(root: string): Source {
  return {
    root,
    metadata: { name: "session" },
    config: {},
    packages: [],
    isCollection: false,
    isNamed: true,
    broken: [],
    brokenSkills: [],
    manifests: [],
  };
}

/** Several sources as one, for a client to run. The first gives the name and the config. */
export async function openSources(
  sources: string[],
  options: UserOptions & Selection & ConsentOptions,
): Promise<Pick<Loaded, "source" | "diagnostics">> {
  if (sources.some((source) => source.trim() === ""))
    fail("source-missing", "A source is an empty text.", { hint: 'The current folder is ".".' });
  const locations = await Promise.all(sources.map((source) => findSource({ ...options, source })));
  const all = await Promise.all(
    uniqueBy(locations, ({ root, file = "" }) => resolve(root, file)).map((location) =>
      load(location, { keepsIgnored: true }),
    ),
  );
  const [first = { source: emptySource(userOf(options).cwd) }] = all;
  const packages = all.flatMap(({ source }) => source.packages);
  for (const [name, group] of groupBy(packages, (pkg) => pkg.name)) {
    if (group.length > 1)
      fail("duplicate-id", `Two sources have a package named "${name}".`, {
        hint: "Set another `name` in the skillc.yaml of one.",
      });
  }
  const source = select({ ...first.source, packages }, options);
  const diagnostics = all.flatMap((loaded) =>
    diagnosticsFor(loaded, source, options).map((found) =>
      loaded === first || !found.file ? found : { ...found, file: resolve(loaded.source.root, found.file) },
    ),
  );
  const remote = all.flatMap((loaded) => (loaded.isRemote ? loaded.source.packages.map(({ name }) => name) : []));
  await requireConsent(grantsOf(source.packages.filter(({ name }) => remote.includes(name))), options);
  return { diagnostics, source };
}
