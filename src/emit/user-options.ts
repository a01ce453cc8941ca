// The options that a plugin's client asks its user for. Where no client asks, a hook or a server takes an option from a
// variable, or else its declared default. A text takes them in the other order.
import { type MapText, mapHandler, mapServer } from "../body/commands.ts";
import { joinedText, mapSegments, mapTexts, segmentsOf, text } from "../body/segments.ts";
import { OPTION, OPTION_VARIABLE_PREFIX, OPTIONS_KEY } from "../bridge/variables.ts";
import type { NativeParts, Package } from "../model/package.ts";
import { type Hook, mustHold, type Server, type UserVariable } from "../model/programs.ts";
import type { Resource } from "../model/resource.ts";
import type { Skill } from "../model/skill.ts";
import { defined, isRecord, mapValues, unique } from "../util/collections.ts";
import { generatedFile } from "../util/generated.ts";
import { allHooks, mapHooks } from "../util/variants.ts";
import type { Draft } from "./draft.ts";

interface UserOption {
  key: string;
  /** It has the package's name in it, so that one package's secret does not reach another. */
  variable: string;
  /** Undefined for a sensitive option, whatever it declares. */
  fallback?: string;
  isRequired: boolean;
}

type Declarations = Record<string, unknown>;

/** The files in which a package may declare its options. */
const MANIFEST = /(^|\/)(plugin|marketplace)\.json$/;

function variableName(name: string): string {
  return name.toUpperCase().replace(/\W/g, "_");
}

function optionOf({ name }: Package, declarations: Declarations, key: string): UserOption {
  const {
    default: given,
    sensitive,
    required,
  } = isRecord(declarations[key]) ? declarations[key] : ({} as Declarations);
  return {
    key,
    variable: variableName(`skillc_${name}_${key}`),
    fallback: sensitive || given === undefined || given === null ? undefined : String(given),
    isRequired: required === true,
  };
}

function keysIn(settings: unknown): string[] {
  return [...JSON.stringify(settings).matchAll(OPTION)].map(([, key]) => key as string);
}

function inAddress<T extends { url?: string; headers?: Record<string, string> }>(settings: T, map: MapText): T {
  const { url, headers } = settings;
  return { ...settings, ...defined({ url: url && map(url), headers: headers && mapValues(headers, map) }) };
}

/** A hook gets every option as a variable. A value is never pasted into its command, where a shell would parse it. */
function hookWith(hook: Hook, options: UserOption[]): Hook {
  const { handler, mentions } = hook;
  if (hook.native || (handler.type !== "command" && handler.type !== "http")) return hook;
  const nameOf = (key: string): string => OPTION_VARIABLE_PREFIX + variableName(key);
  const variables = options.map(({ key, variable, fallback, isRequired }): UserVariable => {
    const guardDepends = isRequired && mustHold(hook) && mentions?.optionVariables?.includes(nameOf(key));
    return { name: nameOf(key), from: variable, fallback, isRequired: guardDepends || keysIn(handler).includes(key) };
  });
  const fill: MapText = (line) => line.replace(OPTION, (_, key: string) => `\${${nameOf(key)}}`);
  return { ...hook, handler: inAddress(mapHandler(handler, fill), fill), needs: { ...hook.needs, variables } };
}

function serverWith(server: Server, options: UserOption[]): Server {
  const fill: MapText = (line) =>
    line.replace(OPTION, (_, key: string) => {
      const { variable, fallback, isRequired } = options.find((option) => option.key === key) as UserOption;
      if (fallback === undefined) return isRequired ? `\${${variable}}` : `\${${variable}:-}`;
      // Not every client fills a variable into an address, and none can hold a brace in a fallback.
      return server.config.command && !fallback.includes("}") ? `\${${variable}:-${fallback}}` : fallback;
    });
  return server.isLiteral ? server : mapServer({ ...server, config: inAddress(server.config, fill) }, fill);
}

/** A text gets the default. Without one it gets the variable, which its legend explains. */
function textWith(skill: Skill, options: UserOption[]): Skill {
  const notes = new Set(skill.legend?.notes);
  const fill: MapText = (written) =>
    written.replace(OPTION, (_, key: string) => {
      const { variable, fallback } = options.find((option) => option.key === key) as UserOption;
      if (fallback === undefined)
        notes.add(`\`$${variable}\` is a variable of the shell. If it is not set, ask the user for their ${key}.`);
      return fallback ?? `$${variable}`;
    });
  const filled = mapTexts(skill, (segments) =>
    mapSegments(segments, (segment) => (segment.kind === "text" ? text(fill(segment.text)) : segment)),
  );
  const preloaded = skill.preloaded?.map((other) => textWith(other, options));
  return { ...filled, preloaded, legend: { words: [], terms: [], ...skill.legend, notes: [...notes] } };
}

/** A package ships with its manifest, which must not bring the default of a sensitive option along. */
function withoutSensitiveDefaults(pkg: Package, declarations: Declarations): Package {
  const hasSecret = (value: unknown): value is Declarations =>
    isRecord(value) && Boolean(value.sensitive) && "default" in value;
  if (!Object.values(declarations).some(hasSecret)) return pkg;
  const omit = (_: string, value: unknown): unknown => (hasSecret(value) ? { ...value, default: undefined } : value);
  const cleaned = (files: Resource[]): Resource[] =>
    files.flatMap((file) => {
      if (!MANIFEST.test(file.path)) return file;
      try {
        const data = JSON.parse(Buffer.from(file.bytes ?? []).toString(), omit);
        return generatedFile(file.path, `${JSON.stringify(data, null, 2)}\n`);
      } catch {
        // A manifest that cannot be cleaned stays behind.
        return [];
      }
    });
  const inText = (skill: Skill): Skill => ({ ...skill, reached: cleaned(skill.reached) });
  return { ...pkg, files: cleaned(pkg.files), skills: pkg.skills.map(inText), agents: pkg.agents.map(inText) };
}

function reportOptions(draft: Draft, { name, folder }: Package, options: UserOption[]): void {
  for (const { key, variable, fallback } of options) {
    const outcome =
      fallback === undefined
        ? `Set the variable ${variable}`
        : `Its default holds, unless ${variable} is set. A text and a remote server always get the default`;
    draft.report("emulated", `Nothing asks for the option ${key} of ${name} here. ${outcome}.`, {
      file: folder || undefined,
      severity: fallback === undefined ? "warning" : "info",
      hint: undefined,
    });
  }
}

/** `isPlugin` says that the output is one, so that the client of the options' format asks for them itself. */
export function withUserOptions(draft: Draft, given: Package, isPlugin: boolean): Package {
  const parts = given.native.find(({ fields }) => isRecord(fields[OPTIONS_KEY]));
  if (!parts || (isPlugin && parts.format === draft.target)) return given;
  const declarations = parts.fields[OPTIONS_KEY] as Declarations;
  const pkg = withoutSensitiveDefaults(given, declarations);
  const programs = [...allHooks(pkg).map(({ handler }) => handler), ...pkg.servers.map(({ config }) => config)];
  const inTexts = keysIn([...pkg.skills, ...pkg.agents].map((skill) => joinedText(segmentsOf(skill))));
  if (programs.length + inTexts.length === 0) return pkg;
  const keys = unique([...Object.keys(declarations), ...keysIn(programs), ...inTexts]);
  const options = keys.map((key) => optionOf(pkg, declarations, key));
  reportOptions(draft, pkg, options);
  const carried: NativeParts = { ...parts, carried: [...(parts.carried ?? []), OPTIONS_KEY] };
  const withHooks = mapHooks(pkg, (hooks) => hooks.map((hook) => hookWith(hook, options)));
  return {
    ...withHooks,
    skills: withHooks.skills.map((skill) => textWith(skill, options)),
    agents: withHooks.agents.map((agent) => textWith(agent, options)),
    servers: pkg.servers.map((server) => serverWith(server, options)),
    native: pkg.native.map((other) => (other === parts ? carried : other)),
  };
}
