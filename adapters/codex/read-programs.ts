// Codex's hooks and MCP servers, as a source.
import { isAbsolute, posix } from "node:path";
import * as z from "zod/mini";
import { DATA_DIR, mapHandler, PACKAGE_DIR } from "../../src/body/commands.ts";
import { matches, TOOL_EVENTS } from "../../src/bridge/match.ts";
import { fail } from "../../src/model/diagnostic.ts";
import { flag, words } from "../../src/model/forms.ts";
import type { Hook, Server } from "../../src/model/programs.ts";
import {
  coveringMatcher,
  eachServer,
  hooksIn,
  requireForm,
  SERVER_BASICS,
  stringTable,
} from "../../src/read/components.ts";
import type { Manifest } from "../../src/read/manifests.ts";
import type { Reading } from "../../src/read/reader.ts";
import { defined, mapValues, otherKeys } from "../../src/util/collections.ts";
import { CODEX_NAMES, EVENTS } from "./tools.ts";

/** A plugin's hook has each of these variables under two names. */
function withPlaceholders(command: string): string {
  const variable = (name: string): RegExp =>
    new RegExp(`\\$\\{(?:CLAUDE_)?${name}(?::?[-=?][^{}]*)?\\}|\\$(?:CLAUDE_)?${name}\\b`, "g");
  return command.replace(variable("PLUGIN_ROOT"), PACKAGE_DIR).replace(variable("PLUGIN_DATA"), DATA_DIR);
}

function toolMatcher({ event, matcher, file }: Hook): string | undefined {
  // Codex reads files through its shell. Only a guard needs to see such a read.
  const { Read, Grep, ...acting } = CODEX_NAMES;
  try {
    return coveringMatcher(matcher, event === "PreToolUse" ? CODEX_NAMES : acting, (name) => matches(matcher, name));
  } catch {
    return fail("invalid-field", `The matcher "${matcher}" is not a regular expression.`, { file });
  }
}

export function codexHooks(table: Manifest): Hook[] {
  return hooksIn(table, String).map((hook) => {
    const { event, matcher, handler } = hook;
    // Codex runs no other type, so such a hook was written for the default protocol.
    if (handler.type !== "command") return hook;
    return {
      ...hook,
      matcher: TOOL_EVENTS.includes(event) ? toolMatcher(hook) : matcher,
      handler: mapHandler(handler, withPlaceholders),
      seesFailures: event === "PostToolUse" || undefined,
      native: {
        format: "codex",
        event,
        matcher,
        fields: defined(handler),
        env: { PLUGIN_ROOT: PACKAGE_DIR, PLUGIN_DATA: DATA_DIR },
        unmatched: EVENTS.includes(event) ? undefined : "event",
      },
    };
  });
}

const serverSchema = () =>
  z.object({
    ...SERVER_BASICS,
    env_vars: z.optional(z.array(z.union([z.string(), z.object({ name: z.string() })]))),
    bearer_token_env_var: z.optional(z.string()),
    http_headers: stringTable,
    env_http_headers: stringTable,
    enabled: z.optional(flag),
    enabled_tools: z.optional(words),
    disabled_tools: z.optional(words),
  });

/** In a plugin, a relative `cwd` starts at the plugin's folder. */
export function codexServers(reading: Reading, table: Manifest, isPlugin: boolean): Server[] {
  const { file } = table;
  const schema = serverSchema();
  return eachServer(reading, table, (name, given) => {
    const own = requireForm(schema, given, file, name);
    const { command, args, env, cwd, url, bearer_token_env_var: bearer, enabled_tools, disabled_tools } = own;
    if (!command && !url) fail("invalid-config", `${name}: a server needs a command or a url.`, { file });
    const headers = {
      ...own.headers,
      ...own.http_headers,
      ...mapValues(own.env_http_headers ?? {}, (variable) => `\${${variable}}`),
      ...(bearer && { Authorization: `Bearer \${${bearer}}` }),
    };
    const config = command
      ? {
          command: withPlaceholders(command),
          args: args?.map(withPlaceholders),
          env: env && mapValues(env, withPlaceholders),
        }
      : { type: "http", url, headers: Object.keys(headers).length > 0 ? headers : undefined };
    const isInPlugin = isPlugin && cwd !== undefined && !isAbsolute(cwd) && !cwd.includes("$");
    const fields = otherKeys(given, Object.keys(schema.shape));
    return {
      name,
      id: name,
      file,
      config: defined(config),
      cwd: command && cwd && (isInPlugin ? posix.join(PACKAGE_DIR, cwd).replace(/\/$/, "") : withPlaceholders(cwd)),
      isLiteral: true,
      variables: own.env_vars?.map((variable) => (typeof variable === "string" ? variable : variable.name)),
      toolLimit: enabled_tools || disabled_tools ? { allow: enabled_tools, deny: disabled_tools ?? [] } : undefined,
      // Only Codex can list a server that is off.
      onlyFor: own.enabled === false ? "codex" : undefined,
      native: {
        format: "codex",
        fields: defined({ ...fields, enabled: own.enabled }),
        uncarried: Object.keys(otherKeys(fields, ["description", "note"])),
      },
    };
  });
}
