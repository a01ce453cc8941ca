// The forms that authors may write. Each schema is tolerant on the way in and gives one shape on the way out.

import * as z from "zod/mini";
import en from "zod/v4/locales/en.js";
import { isRecord } from "./collections.ts";
import { LIMITS } from "./limits.ts";
import { splitList } from "./tools.ts";

/** Keys match in camelCase, snake_case and kebab-case, in any letter case. */
export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[-_\s]/g, "");
}

function prepared<T extends z.ZodMiniType>(prepare: (value: unknown) => unknown, schema: T) {
  return z.pipe(z.transform(prepare), schema);
}

const FLAGS: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  1: true,
  false: false,
  no: false,
  off: false,
  0: false,
};

export const text = prepared(
  (value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : value),
  z.string(),
);
export const flag = prepared(
  (value) => (typeof value === "object" ? value : (FLAGS[String(value).trim().toLowerCase()] ?? value)),
  z.boolean(),
);

function listOf(atSpaces: boolean) {
  return prepared((value) => (typeof value === "object" ? value : splitList(String(value), atSpaces)), z.array(text));
}
export const words = listOf(true);
export const phrases = listOf(false);

export function choice<const T extends string>(values: readonly [T, ...T[]]) {
  return prepared((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(values));
}

/** A list of tools. YAML cuts `[Bash(a, b)]` at the comma, so the entries are joined and split again. */
const tools = prepared(
  (value) => (Array.isArray(value) && value.every((entry) => typeof entry === "string") ? value.join(", ") : value),
  words,
);

/** An object that refuses unknown keys, and takes any spelling of the known ones. Empty values count as absent. */
export function record<T extends z.core.$ZodLooseShape>(
  shape: T,
  aliases: Record<string, string> = {},
  keepsUnknown = false,
) {
  const names = new Map([
    ...Object.keys(shape).map((key): [string, string] => [foldKey(key), key]),
    ...Object.entries(aliases),
  ]);
  const respell = z.transform((value: unknown, context) => {
    if (!isRecord(value)) return value;
    const result = new Map<string, unknown>();
    for (const [key, entry] of Object.entries(value)) {
      if (entry === null) continue;
      const name = names.get(foldKey(key)) ?? key;
      if (result.has(name) && JSON.stringify(result.get(name)) !== JSON.stringify(entry)) {
        context.issues.push({
          code: "custom",
          input: entry,
          path: [key],
          message: `is another spelling of ${name}, with a different value`,
        });
      }
      result.set(name, entry);
    }
    return Object.fromEntries(result);
  });
  return z.pipe(respell, keepsUnknown ? z.object(shape) : z.strictObject(shape));
}

const name = z.pipe(
  text,
  z.string().check(z.regex(/^[\p{L}\p{N}_][\p{L}\p{N}_ -]*$/u, "use letters, digits, - and _")),
);

const variable = prepared(
  (value) => (typeof value === "string" ? { name: value } : value),
  record(
    {
      name,
      description: z.optional(text),
      required: z.optional(flag),
      defaultValue: z.optional(text),
      type: z.optional(choice(["text", "select", "multiline"])),
      options: z.optional(phrases),
    },
    { default: "defaultValue" },
    true,
  ),
);

const step = record(
  { name, providerId: z.optional(text), promptTemplate: text, dependsOn: z.optional(phrases) },
  { provider: "providerId", prompt: "promptTemplate" },
);

const handler = z
  .looseObject({
    type: z._default(choice(["command", "prompt", "agent", "http", "mcp_tool"]), "command"),
    command: z.optional(z.string()),
    args: z.optional(z.array(text)),
    timeout: z.optional(z.coerce.number().check(z.positive())),
  })
  .check(
    z.refine((hook) => hook.type !== "command" || Boolean(hook.command?.trim()), "a command hook needs a command"),
  );

export const hooksSchema = z.record(
  z.string(),
  z.array(z.object({ matcher: z.optional(z.string()), hooks: z.array(handler) })),
);

export const serversSchema = z.record(
  z.string(),
  z
    .looseObject({
      type: z.optional(choice(["stdio", "http", "streamable-http", "sse", "ws"])),
      command: z.optional(z.string().check(z.trim())),
      args: z.optional(z.array(text)),
      env: z.optional(z.record(z.string(), text)),
      url: z.optional(z.string()),
      headers: z.optional(z.record(z.string(), text)),
    })
    .check(z.refine((server) => Boolean(server.command || server.url), "a server needs a command or a url")),
);

const mapping = z.record(z.string(), z.unknown());

/** Every field of a skill's header. */
export const FIELDS = {
  name: text,
  description: text,
  whenToUse: text,
  slashCommand: text,
  type: text,
  compatibleProviders: phrases,
  enabled: flag,
  category: text,
  tags: phrases,
  version: text,
  author: z.unknown(),
  license: text,
  compatibility: prepared((value) => (Array.isArray(value) ? value.join(", ") : value), text),
  metadata: mapping,
  allowedTools: tools,
  disallowedTools: tools,
  tools,
  disableModelInvocation: flag,
  userInvocable: flag,
  argumentHint: prepared((value) => (Array.isArray(value) ? value.join(" ") : value), text),
  arguments: words,
  context: text,
  agent: text,
  model: text,
  effort: text,
  hooks: hooksSchema,
  paths: phrases,
  inputVariables: prepared((value) => (typeof value === "string" ? splitList(value, true) : value), z.array(variable)),
  systemPromptAddition: text,
  promptTemplate: text,
  requiredMcps: words,
  nativeConfig: record({ providerId: text, rawContent: text }, { provider: "providerId" }),
  orchestrationConfig: record({
    steps: z.array(step).check(z.minLength(1), z.maxLength(LIMITS.steps)),
    mergeStrategy: z.optional(choice(["concatenate", "last"])),
    outputFormat: z.optional(text),
  }),
  providers: z.record(z.string(), mapping),
  skillcIgnore: words,
};

export type FieldName = keyof typeof FIELDS;
export type Fields = { [Name in FieldName]?: z.output<(typeof FIELDS)[Name]> };

const FIELD_NAMES = new Map<string, FieldName>([
  ...Object.keys(FIELDS).map((key) => [foldKey(key), key] as [string, FieldName]),
  ["command", "slashCommand"],
  ["isenabled", "enabled"],
  ["variables", "inputVariables"],
]);

/** The field that a key spells, if any. */
export function fieldOf(key: string): FieldName | undefined {
  return FIELD_NAMES.get(foldKey(key));
}

/** npm's `Name <email> (url)` form, or the same as an object. */
const author = prepared(
  (value) => {
    if (typeof value !== "string") return value;
    const name = value.replace(/<[^<>]*>|\(https?:[^()]*\)/g, "").trim();
    return { name: name || value, email: /<([^<>]+)>/.exec(value)?.[1], url: /\((https?:[^()]+)\)/.exec(value)?.[1] };
  },
  z.object({ name: text, email: z.optional(text), url: z.optional(text) }),
);

export const METADATA = {
  name: z.optional(text),
  version: z.optional(text),
  description: z.optional(text),
  author: z.optional(author),
  homepage: z.optional(text),
  repository: z.optional(prepared((value) => (isRecord(value) ? value.url : value), text)),
  license: z.optional(prepared((value) => (isRecord(value) ? value.type : value), text)),
  keywords: z.optional(phrases),
};

export const CONFIG_FORMAT = 1;

export const CONFIG = {
  format: z.optional(z.coerce.number()),
  ...METADATA,
  targets: z.optional(words),
  ignore: z.optional(phrases),
  providers: z.optional(
    z.record(
      z.string(),
      z.looseObject({ unrestricted: z.optional(words), models: z.optional(z.record(z.string(), text)) }),
    ),
  ),
  severity: z.optional(z.record(z.string(), choice(["off", "info", "warning", "error"]))),
};

export type Parsed<T> = { value: T } | { problem: string; path: string[]; unknownKey?: string };

/** Checks a value, and words the first problem as `path: what is wrong`. */
export function parseWith<T>(schema: z.ZodMiniType<T>, value: unknown, at: string[] = []): Parsed<T> {
  const result = schema.safeParse(value, { error: messages });
  if (result.success) return { value: result.data };
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  const path = [...at, ...issue.path.map(String)];
  const message = issue.message.replace(/^Invalid \w+: /, "").replace(/expected \w+, received undefined/, "is missing");
  const unknownKey = issue.code === "unrecognized_keys" ? issue.keys[0] : undefined;
  return { problem: `${path.length > 0 ? `${path.join(".")}: ` : ""}${message}.`, path, unknownKey };
}

const messages = en().localeError;
