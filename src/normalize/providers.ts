import { segmentsOf } from "../body/segments.ts";
import { type Diagnostic, diagnostic, fail, type Position } from "../model/diagnostic.ts";
import type { Package } from "../model/package.ts";
import { nearMiss } from "../util/wording.ts";

/** Real clients whose names could pass for a slip. */
const OTHER_CLIENTS = ["iflow", "cody", "qoder", "kode", "cline", "augment", "goose"];

/** Gives the id behind a provider's name. A name that is like no known one belongs to another client, and stays. */
export type ProviderNames = (name: string, field: string, place: Position) => string;

/** What normalizing needs to know of an adapter. */
export interface Provider {
  id: string;
  aliases: readonly string[];
  client?: unknown;
}

export function providerNames(adapters: readonly Provider[]): ProviderNames {
  const ids = new Map(adapters.flatMap(({ id, aliases }) => [id, ...aliases].map((name) => [name, id] as const)));
  for (const name of ["all", ...OTHER_CLIENTS]) ids.set(name, name);
  ids.set("*", "all");
  return (name, field, place) => {
    const typed = name
      .trim()
      .toLowerCase()
      .replace(/[\s_]+/g, "-");
    const id = ids.get(typed);
    if (id) return id;
    // The first word counts too, as in a list of two names without its comma. A maker's name, though, also starts the
    // names of its other products.
    const isFirstWord = (known: string): boolean =>
      typed.startsWith(`${known}-`) && (ids.get(known) === known || ids.has(typed.slice(known.length + 1)));
    const meant = nearMiss(typed, ids.keys()) ?? [...ids.keys()].find(isFirstWord);
    return meant ? fail("unknown-provider", `${field} names "${name}". Did you mean "${meant}"?`, place) : typed;
  };
}

/** Reports each skill and each `skillc:only` block that no target gets, as all its providers are other clients. */
export function reportUnmatchedProviders(packages: Package[], adapters: readonly Provider[]): Diagnostic[] {
  const ids = adapters.map(({ id }) => id);
  const hint = `The targets are ${ids.join(", ")}. Add one of them, or \`all\`.`;
  return packages
    .flatMap(({ skills, agents }) => [...skills, ...agents])
    .filter(({ enabled }) => enabled)
    .flatMap((skill) => {
      const report = (field: string, names: string[] | undefined, what: string, line?: number): Diagnostic | [] =>
        !names || names.some((name) => name === "all" || ids.includes(name))
          ? []
          : diagnostic("no-target", `${field} names only ${names.join(", ")}, so no target gets ${what}.`, {
              file: skill.file,
              line,
              skill: skill.id,
              hint,
            });
      const field = skill.type === "native" && skill.lines.nativeConfig ? "nativeConfig" : "compatibleProviders";
      return [
        report(field, skill.providers, skill.id, skill.lines[field]),
        ...segmentsOf(skill).map((segment) =>
          segment.kind === "only" ? report("A skillc:only block", segment.providers, "its text") : [],
        ),
      ].flat();
    });
}
