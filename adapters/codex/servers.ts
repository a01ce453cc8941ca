import type { Bridge } from "../../src/emit/bridge.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { reportServerExtras, serverProgram, variablesOf } from "../../src/emit/servers.ts";
import type { PackageOutput } from "../../src/emit/target.ts";
import type { Package } from "../../src/model/package.ts";
import type { Server } from "../../src/model/programs.ts";
import { defined } from "../../src/util/collections.ts";
import { serverAnchorOf } from "./paths.ts";

type Table = Record<string, unknown>;

function tableOf(entries: [string, string][]): Table | undefined {
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Codex expands nothing. It can take a variable by name for a bearer token, or for a whole header. */
function remote({ config: { type, url = "", headers = {} } }: Server): Table | string {
  if (type !== "http") return `Codex has no ${type} transport`;
  if (url.includes("${")) return "Codex fills no variable into a URL";
  const [literal, byName]: [[string, string][], [string, string][]] = [[], []];
  let bearer: string | undefined;
  for (const [header, value] of Object.entries(headers)) {
    const [, scheme, name] = /^(Bearer )?\$\{(\w+)(?::-)?\}$/.exec(value) ?? [];
    if (!value.includes("${")) literal.push([header, value]);
    else if (name && !scheme) byName.push([header, name]);
    else if (name && header.toLowerCase() === "authorization") bearer = name;
    else return `Codex fills no variable into a part of the header ${header}`;
  }
  return { url, bearer_token_env_var: bearer, http_headers: tableOf(literal), env_http_headers: tableOf(byName) };
}

function local(draft: Draft, pkg: Package, server: Server, bridge: Bridge): Table {
  const { command, args, env = {} } = server.config;
  const literal = Object.entries(env).filter(([name, value]) => server.isLiteral || value !== `\${${name}}`);
  const names = variablesOf(server);
  const { cwd, isLiteral } = server;
  const texts = [command, ...(args ?? []), ...literal.flat(), cwd].filter((text) => text !== undefined);
  // Codex fills in nothing.
  if (!texts.some((text) => text.includes(isLiteral ? "${CLAUDE_" : "${"))) {
    return { command, args, cwd, env: tableOf(literal), env_vars: names.length > 0 ? names : undefined };
  }
  // The bridge fills in the rest. A server gets only the variables that are named here.
  return {
    command: "node",
    args: bridge.args(serverProgram(server), serverAnchorOf(draft.request, pkg)),
    env_vars: [...names, "CODEX_HOME"],
  };
}

export function serverEntry(draft: Draft, server: Server, { pkg, bridge }: PackageOutput): [string, Table] | undefined {
  const table = server.config.command ? local(draft, pkg, server, bridge) : remote(server);
  if (typeof table === "string") {
    draft.report("not-supported", `${table}, so the server ${server.name} is left out.`, {
      file: server.file,
      hint: "Add it with `codex mcp add`.",
    });
    return undefined;
  }
  reportServerExtras(draft, server);
  const { allow, deny = [] } = server.toolLimit ?? {};
  const limits = { enabled_tools: allow, disabled_tools: deny.length > 0 ? deny : undefined };
  return [server.id, defined({ ...table, ...limits, ...draft.ownFields(server) })];
}
