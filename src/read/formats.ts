// A folder with manifests for several clients is one package. One format leads, and each other is a port: its own
// client gets its hooks, servers, commands and context text in the place of the leader's.
import { attemptOptional, diagnostic, probe } from "../model/diagnostic.ts";
import type { NativeParts } from "../model/package.ts";
import type { Hook, Scoped, Server } from "../model/programs.ts";
import { unique, uniqueBy } from "../util/collections.ts";
import { child, isWithin } from "../util/paths.ts";
import { hasConfig } from "./config.ts";
import { looksLikeSkill } from "./discover.ts";
import { type Manifest, readManifest } from "./manifests.ts";
import type { Components, Found, InstructionText, PackageLocation, Reader, Reading } from "./reader.ts";

export interface Combined {
  /** The leader's. */
  manifest?: Manifest;
  /** The path of each format's manifest. */
  manifests: string[];
  found: Found[];
  hooks: Hook[];
  servers: Server[];
  instructions: InstructionText[];
  native: NativeParts[];
  /** Whether a skill's header is completed from other clients' files in its folder. */
  readsBeside: boolean;
}

interface Format extends Components {
  reader: Reader;
  manifest?: Manifest;
}

/** The readers that have something in a folder, each with its manifest's path. The leader comes first. */
function readersOf({ tree, readers }: Reading, { folder, client, listedBy }: PackageLocation): [Reader, string?][] {
  if (client) return [[client]];
  const [defaultReader, ...others] = readers;
  const present = others.flatMap((reader): [Reader, string][] => {
    const file = reader.findManifest(tree, folder.path);
    return file ? [[reader, file]] : [];
  });
  // Two formats may use one file name. The other reader then knows its own by the content.
  const own = defaultReader.findManifest(tree, folder.path);
  const manifest = present.some(([, file]) => file === own) ? undefined : own;
  return manifest || listedBy === defaultReader || present.length === 0
    ? [[defaultReader, manifest], ...present]
    : present;
}

/** Two formats may read the same hooks file. */
function withoutClaimed(hooks: Hook[] | undefined, claimants: Components[]): Hook[] | undefined {
  // Each reader has put its own placeholders for the variables of a command.
  const keyOf = ({ file, native, event, handler: { command = "" } }: Hook): string =>
    `${file} ${native?.event ?? event} ${command.replace(/\$\{?\w+|\{\{\w+|\W/g, "")}`;
  const claimed = new Set(claimants.flatMap((claimant) => claimant.hooks?.map(keyOf) ?? []));
  const left = hooks?.filter((hook) => !claimed.has(keyOf(hook)));
  return left?.length || claimed.size === 0 ? left : undefined;
}

/**
 * The skills, commands, hooks and servers that lie in the default layout, beside another format's manifest. With a skillc.yaml
 * they lead. Without one, no client would load them.
 */
function defaultLayoutBeside(reading: Reading, { folder }: PackageLocation, formats: Format[]): Format[] {
  const [reader] = reading.readers;
  const read = (): Components =>
    reader.read({ ...reading, diagnostics: [], broken: [] }, { folder, isClientFolder: false, leader: reader });
  const isWanted = hasConfig(reading.tree, folder.path);
  const plain = isWanted ? read() : probe(read);
  const items = formats.flatMap(({ found, servers = [] }) => [
    ...found.map(({ file }) => file.path),
    ...servers.map(({ file }) => file),
  ]);
  const isComponent = (item: Found): boolean =>
    item.kind !== "skill" ||
    ((item.folder === folder || isWithin(child(folder.path, "skills"), item.file.path)) &&
      looksLikeSkill(reading.tree, item));
  const found = plain?.found.filter((item) => !items.includes(item.file.path) && isComponent(item)) ?? [];
  const hooks = withoutClaimed(plain?.hooks, formats) ?? [];
  const servers = plain?.servers?.filter(({ file }) => !items.includes(file)) ?? [];
  const orNothing = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
  if (isWanted) return [{ reader, found, hooks: orNothing(hooks), servers: orNothing(servers) }];
  for (const file of unique([
    ...found.map((item) => item.file.path),
    ...[...hooks, ...servers].map((item) => item.file),
  ]))
    reading.diagnostics.push(
      diagnostic("entry-skipped", "The package's format does not load what this file holds, so it is skipped.", {
        file,
        severity: "warning",
        hint: `To build it all the same, add ${child(folder.path, "skillc.yaml")}.`,
      }),
    );
  return [];
}

type Replaces<T> = (own: T[], item: T) => boolean;

/** Hooks that share a file with the leader's replace only those of the same event. */
function replacesHook(own: Hook[], hook: Hook): boolean {
  return !own.some(({ file }) => file === hook.file) || own.some(({ event }) => event === hook.event);
}

/** One kind of component. The list of `serving` is for every client that has no list of its own. */
function combine<T extends Scoped>(
  formats: Format[],
  serving: Format | undefined,
  listOf: (format: Format) => T[] | undefined,
  replaces?: Replaces<T>,
): T[] {
  const ports = formats.filter((format) => format !== serving && listOf(format));
  const shared = ((serving && listOf(serving)) ?? []).map((item) => {
    const notFor = ports.flatMap((port) => ((replaces?.(listOf(port) ?? [], item) ?? true) ? port.reader.id : []));
    return notFor.length > 0 ? { ...item, notFor } : item;
  });
  return [
    ...shared,
    ...ports.flatMap((port) => (listOf(port) ?? []).map((item) => ({ ...item, onlyFor: port.reader.id }))),
  ];
}

/** With a skillc.yaml, a SKILL.md is in skillc's own format, with all its fields and placeholders. */
function withFullSkills({ readers: [{ syntax }] }: Reading, format: Format): Format {
  const own = format.found.find(({ kind }) => kind === "skill")?.format?.syntax.spellings;
  const full = { syntax: { ...syntax, spellings: { ...syntax.spellings, ...own } } };
  return { ...format, found: format.found.map((item) => (item.kind === "skill" ? { ...item, format: full } : item)) };
}

function readEach(reading: Reading, location: PackageLocation): [Format, ...Format[]] {
  const { folder, client } = location;
  const [first, ...others] = readersOf(reading, location) as [[Reader, string?], ...[Reader, string?][]];
  const read = ([reader, file]: [Reader, string?]): Format => {
    const manifest = file === undefined ? undefined : readManifest(reading.tree, file);
    const request = { ...location, manifest, isClientFolder: client !== undefined, leader: first[0] };
    return { reader, manifest, ...reader.read(reading, request) };
  };
  const leader = read(first);
  const ports = others.flatMap(
    (port) => attemptOptional(reading.diagnostics, `So ${port[1]} is not used.`, () => read(port)) ?? [],
  );
  // The default reader takes every hook of its file, and the others know their own.
  if (leader.reader === reading.readers[0])
    return [{ ...leader, hooks: withoutClaimed(leader.hooks, ports) }, ...ports];
  return [hasConfig(reading.tree, folder.path) ? withFullSkills(reading, leader) : leader, ...ports];
}

export function readFormats(reading: Reading, location: PackageLocation): Combined {
  if (location.only)
    return {
      manifests: [],
      found: [location.only],
      hooks: [],
      servers: [],
      instructions: [],
      native: [],
      readsBeside: true,
    };
  const read = readEach(reading, location);
  const [leader] = read;
  const isDefault = leader.reader === reading.readers[0];
  const formats = isDefault ? read : [...defaultLayoutBeside(reading, location, read), ...read];
  // What a plugin of the default format lacks, its author has left out. Other formats make up for each other.
  const servingOf = (listOf: (format: Format) => unknown[] | undefined): Format | undefined =>
    isDefault ? leader : formats.find((format) => listOf(format)?.length);
  const all = <T extends Scoped>(listOf: (format: Format) => T[] | undefined, replaces?: Replaces<T>): T[] =>
    combine(formats, servingOf(listOf), listOf, replaces);
  const isTaken = ({ kind, stem }: Found, port: Format): boolean =>
    formats
      .slice(0, formats.indexOf(port))
      .some(({ found }) => found.some((item) => item.kind === kind && item.stem === stem));
  return {
    manifest: leader.manifest,
    manifests: read.flatMap(({ manifest }) => manifest?.file ?? []),
    found: formats.flatMap((format) =>
      format.found.map((item) =>
        format !== formats[0] && (isDefault || isTaken(item, format)) ? { ...item, onlyFor: format.reader.id } : item,
      ),
    ),
    hooks: [
      ...all(({ hooks }) => hooks, replacesHook),
      ...all(({ restrictions }) => (restrictions?.length ? restrictions : undefined)),
    ],
    servers: all(({ servers }) => servers && uniqueBy(servers, ({ name }) => name)),
    instructions: all(({ instructions }) => instructions),
    native: read.flatMap(({ reader, native }) =>
      native ? { ...native, format: reader.id, isPort: isDefault && reader !== leader.reader } : [],
    ),
    readsBeside: !isDefault || !(leader.manifest || location.client),
  };
}
