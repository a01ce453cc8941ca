// Gemini CLI's hooks and MCP servers, as a source.

import * as z from "zod/mini";
import { type MapText, mapServer, PROJECT_DIR } from "../../src/body/commands.ts";
import { fail } from "../../src/model/diagnostic.ts";
import { words } from "../../src/model/forms.ts";
import type { Hook, Server } from "../../src/model/programs.ts";
import { coveringMatcher, eachServer, requireForm, SERVER_BASICS, stringTable } from "../../src/read/components.ts";
import type { Manifest } from "../../src/read/manifests.ts";
import type { Reading } from "../../src/read/reader.ts";
import { defined, mapValues, otherKeys } from "../../src/util/collections.ts";
import { nearMiss } from "../../src/util/wording.ts";
import { GEMINI_NAMES, HOOKS } from "./tools.ts";

const DEFAULT_TIMEOUT_MS = 60_000;
const MODEL_EVENTS = ["BeforeModel", "AfterModel", "BeforeToolSelection"];

const groupsSchema = z.lazy(() =>
  z.array(
    z.looseObject({
      matcher: z.optional(z.string()),
      hooks: z.array(
        z.looseObject({
          command: z.string(),
          timeout: z.optional(z.coerce.number().check(z.positive())),
          env: stringTable,
        }),
      ),
    }),
  ),
);

/** The model's name for one of Gemini's events. */
function neutralEvent(event: string): string | undefined {
  return Object.keys(HOOKS.events).find((name) => HOOKS.events[name] === event);
}

export function isGeminiEvent(event: string): boolean {
  return neutralEvent(event) !== undefined || MODEL_EVENTS.includes(event);
}

export function toolMatcher(matcher: string | undefined, file: string): string | undefined {
  try {
    return coveringMatcher(matcher, GEMINI_NAMES, (name) => new RegExp(matcher ?? "").test(name));
  } catch {
    return fail("invalid-field", `The matcher "${matcher}" is not a regular expression.`, { file });
  }
}

/** Other keys of the table are another client's events, or settings. */
export function geminiHooks({ file, data }: Manifest, withPlaceholders: MapText): Hook[] {
  for (const key of Object.keys(data).filter((name) => !isGeminiEvent(name))) {
    const meant = nearMiss(
      key,
      [...Object.values(HOOKS.events), ...MODEL_EVENTS].filter((event) => /^(Before|After)/.test(event)),
    );
    if (meant) fail("invalid-field", `There is no hook event "${key}". Did you mean "${meant}"?`, { file });
  }
  return Object.keys(data)
    .filter(isGeminiEvent)
    .flatMap((event) =>
      requireForm(groupsSchema, data[event], file, "hooks", event).flatMap(({ matcher, hooks, ...groupFields }) =>
        hooks.map(
          (fields): Hook => ({
            event: neutralEvent(event) ?? event,
            matcher: /Tool$/.test(event) ? toolMatcher(matcher, file) : undefined,
            handler: {
              type: "command",
              command: withPlaceholders(fields.command),
              timeout: (fields.timeout ?? DEFAULT_TIMEOUT_MS) / 1000,
            },
            file,
            seesFailures: event === "AfterTool" || undefined,
            native: {
              format: "gemini",
              event,
              matcher,
              fields,
              groupFields,
              env: {
                GEMINI_PROJECT_DIR: PROJECT_DIR,
                GEMINI_CWD: PROJECT_DIR,
                ...mapValues(fields.env ?? {}, withPlaceholders),
              },
              unmatched: event === "BeforeToolSelection" ? "restriction" : neutralEvent(event) ? undefined : "event",
            },
          }),
        ),
      ),
    );
}

const serverSchema = () =>
  z.object({
    ...SERVER_BASICS,
    httpUrl: z.optional(z.string()),
    includeTools: z.optional(words),
    excludeTools: z.optional(words),
  });

/** `variables` are the names of the extension's settings, which each of its servers is given. */
export function geminiServers(
  reading: Reading,
  table: Manifest,
  withPlaceholders: MapText,
  variables: string[],
): Server[] {
  const { file } = table;
  const schema = serverSchema();
  // Gemini fills in a variable with or without its braces.
  const withBraces = (value: string): string => withPlaceholders(value).replace(/\$([A-Za-z_]\w*)/g, "${$1}");
  return eachServer(reading, table, (name, given) => {
    const { type, command, args, env, cwd, url, httpUrl, headers, includeTools, excludeTools } = requireForm(
      schema,
      given,
      file,
      name,
    );
    const address = httpUrl ?? url;
    if (!command && !address) fail("invalid-config", `${name}: a server needs a command or a url.`, { file });
    const transport = httpUrl ? "http" : (type ?? (/\/sse\/?$/.test(url ?? "") ? "sse" : "http"));
    const config = command
      ? { command, args, env }
      : { type: transport, url: withBraces(address ?? ""), headers: headers && mapValues(headers, withBraces) };
    // `trust` would approve every call, which an extension cannot ask for.
    const fields = otherKeys(given, [...Object.keys(schema.shape), "trust"]);
    const server = {
      name,
      id: name,
      file,
      config: defined(config),
      cwd: command ? cwd : undefined,
      variables: command ? variables : undefined,
      toolLimit: includeTools || excludeTools ? { allow: includeTools, deny: excludeTools ?? [] } : undefined,
      // Without a type, Gemini tries both transports.
      native: {
        format: "gemini",
        fields: url && !httpUrl ? { ...fields, type } : fields,
        uncarried: Object.keys(otherKeys(fields, ["description"])),
      },
    };
    return mapServer(server, withBraces);
  });
}
