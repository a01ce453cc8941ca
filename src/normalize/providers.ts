import { fail, type Position } from "../model/diagnostic.ts";
import { nearMiss } from "../util/wording.ts";

/** Real clients whose names could pass for a slip. */
const OTHER_CLIENTS = ["iflow", "cody", "qoder", "kode", "cline", "augment"];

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
    // The first word counts too, as in a list of two names without its comma.
    const meant = nearMiss(typed, ids.keys()) ?? [...ids.keys()].find((known) => typed.startsWith(`${known}-`));
    return meant ? fail("unknown-provider", `${field} names "${name}". Did you mean "${meant}"?`, place) : typed;
  };
}
