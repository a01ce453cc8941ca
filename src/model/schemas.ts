// What authors may write: a header, hooks, servers, metadata and the config.

import * as z from "zod/mini";
import { isRecord } from "../util/collections.ts";
import { splitList } from "../util/lists.ts";
import { withoutCredentials } from "../util/wording.ts";
import { choice, flag, foldKey, phrases, prepared, record, text, words } from "./forms.ts";
import { LIMITS } from "./limits.ts";

/** A list of tools. YAML cuts `[Bash(a, b)]` at the comma, so the entries are joined and split again. */
const tools = prepared(
  (value) => (Array.isArray(value) && value.every((entry) => typeof entry === "string") ? value.join(", ") : value),
  words,
);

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
    shell: z.optional(choice(["bash", "powershell"])),
    if: z.optional(z.string()),
    onFailure: z.optional(choice(["continue", "block"])),
    async: z.optional(flag),
    asyncRewake: z.optional(flag),
    once: z.optional(flag),
    statusMessage: z.optional(text),
    url: z.optional(z.string()),
    headers: z.optional(z.record(z.string(), text)),
    allowedEnvVars: z.optional(words),
  })
  .check(
    z.refine((hook) => hook.type !== "http" || Boolean(hook.url), "an http hook needs a url"),
    z.refine((hook) => hook.type !== "command" || Boolean(hook.command?.trim()), "a command hook needs a command"),
  );

export const hooksSchema = z.record(
  z.string(),
  z.array(z.looseObject({ matcher: z.optional(z.string()), hooks: z.array(handler) })),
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

const joinedText = prepared((value) => (Array.isArray(value) ? value.join(", ") : value), text);
const license = prepared((value) => (isRecord(value) ? (value.type ?? value.name) : value), joinedText);
/** An address that is published must not hold a password. */
const address = z.pipe(text, z.transform(withoutCredentials));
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
  category: joinedText,
  tags: phrases,
  version: text,
  author: z.unknown(),
  license,
  compatibility: joinedText,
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
  permissionMode: text,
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
  skillcVocabulary: flag,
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
    if (isRecord(value)) return { ...value, name: value.name ?? value.email ?? value.url ?? "unknown" };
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
  homepage: z.optional(address),
  repository: z.optional(prepared((value) => (isRecord(value) ? value.url : value), address)),
  license: z.optional(license),
  keywords: z.optional(phrases),
};

export const CONFIG_FORMAT = 1;

export const CONFIG = {
  format: z.optional(z.coerce.number()),
  ...METADATA,
  targets: z.optional(words),
  instructions: z.optional(prepared((value) => (typeof value === "string" ? [value] : value), z.array(text))),
  ignore: z.optional(phrases),
  include: z.optional(phrases),
  providers: z.optional(
    z.record(
      z.string(),
      z.looseObject({ unrestricted: z.optional(words), models: z.optional(z.record(z.string(), text)) }),
    ),
  ),
  severity: z.optional(z.record(z.string(), choice(["off", "info", "warning", "error"]))),
};
