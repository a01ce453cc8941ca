// The one file of `src` that imports the adapters.

import { ADAPTERS } from "../adapters/index.ts";
import type { Adapter } from "./adapter.ts";
import type { TargetOptions } from "./model/adapter.ts";
import type { Client } from "./model/client.ts";
import { fail } from "./model/diagnostic.ts";
import type { Config, ProviderSettings } from "./model/package.ts";
import type { Reading } from "./read/reader.ts";
import { unique } from "./util/collections.ts";
import { didYouMean } from "./util/wording.ts";

export { ADAPTERS };

/** Refuses a name that two adapters claim, as a source could then mean either. */
export function requireUniqueNames(adapters: readonly Pick<Adapter, "id" | "aliases">[]): void {
  const names = adapters.flatMap(({ id, aliases }) => [id, ...aliases]);
  const taken = names.find((name, index) => names.indexOf(name) < index);
  if (taken) throw new Error(`Two adapters claim the name "${taken}".`);
}

requireUniqueNames(ADAPTERS);

export async function loadFormats(): Promise<Pick<Reading, "readers" | "readyMade">> {
  const readers = await Promise.all(ADAPTERS.flatMap(({ reader }) => reader?.() ?? []));
  return {
    readers: readers.sort((a, b) => a.rank - b.rank) as Reading["readers"],
    readyMade: ADAPTERS.filter(({ takesReadyMade }) => takesReadyMade).map(({ id }) => id),
  };
}

export async function hookTranslatorOf(format: string): Promise<string | undefined> {
  return adapterFor(format).hookTranslator?.();
}

export function adapterFor(name: string): Adapter {
  const typed = name.trim().toLowerCase();
  const ids = ADAPTERS.map(({ id }) => id);
  const adapter = ADAPTERS.find(({ id, aliases }) => id === typed || aliases.includes(typed));
  return (
    adapter ??
    fail("unknown-target", `There is no target "${name}".${didYouMean(typed, ids)}`, {
      hint: `The targets are ${ids.join(", ")}.`,
    })
  );
}

export async function clientOf({ id, client }: Adapter): Promise<Client> {
  const ids = ADAPTERS.filter((adapter) => adapter.client).map((adapter) => adapter.id);
  return (
    (await client?.()) ??
    fail("unknown-target", `The target "${id}" is a layout, and no program to run.`, { hint: `Use ${ids.join(", ")}.` })
  );
}

export function chooseTargets({ targets }: TargetOptions, config: Config = {}): Adapter[] {
  const names = targets?.length ? targets : config.targets;
  return names?.length ? unique(names.map(adapterFor)) : ADAPTERS.filter(({ isDefault }) => isDefault);
}

export function settingsFor({ id, options = [] }: Adapter, config: Config, given: TargetOptions): ProviderSettings {
  const settings = { ...config.providers?.[id], ...given.providers?.[id] };
  const known = ["unrestricted", "models", ...options.map(({ name }) => name)];
  for (const [key, value] of Object.entries(settings)) {
    const option = options.find(({ name }) => name === key);
    if (!known.includes(key))
      fail("invalid-config", `providers.${id} has no setting "${key}".${didYouMean(key, known)}`);
    if (option && !option.values.includes(String(value))) {
      fail(
        "invalid-config",
        `The ${key} of ${id} is "${String(value)}". It takes ${option.values.join(", ")}.${didYouMean(String(value), option.values)}`,
      );
    }
  }
  return settings;
}
