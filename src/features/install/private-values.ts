// A client's own folder holds its user's tokens, and what an install writes into a project is meant to be committed.

import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import type { Package } from "../../model/package.ts";
import type { Server } from "../../model/programs.ts";
import type { Loaded } from "../../pipeline.ts";
import { otherKeys, unique } from "../../util/collections.ts";
import { allHooks } from "../../util/variants.ts";
import { findSecret, literalSecretsIn } from "../check/secrets.ts";

function holdsSecret(settings: unknown): boolean {
  return literalSecretsIn(settings).length > 0 || findSecret(JSON.stringify(settings)) !== undefined;
}

function secretKeysOf(table: Record<string, string> = {}): string[] {
  return Object.keys(table).filter((key) => holdsSecret({ [key]: table[key] }));
}

/** The server, with each secret of its `env` and its headers taken from the user's environment. */
function withVariablesForSecrets(server: Server, diagnostics: Diagnostic[]): Server {
  const { name, file, config, variables = [] } = server;
  const report = (key: string, variable: string, value: string): void => {
    const message = `The server ${name} has a secret in ${key}, which is not written into the project.`;
    const hint = `Set ${variable} to ${value} before you start the client, or install with --global.`;
    diagnostics.push(diagnostic("secret-skipped", message, { file, hint }));
  };
  const withheld = secretKeysOf(config.env);
  for (const key of withheld) report(key, key, "its value");
  const headers = secretKeysOf(config.headers).map((key): [string, string] => {
    const scheme = /^Bearer /i.test(config.headers?.[key] ?? "") ? "Bearer " : "";
    const variable = `MCP_${name}_${scheme ? "TOKEN" : key}`.toUpperCase().replace(/\W/g, "_");
    report(key, variable, scheme ? "the token" : "its value");
    return [key, `${scheme}\${${variable}}`];
  });
  if (withheld.length + headers.length === 0) return server;
  return {
    ...server,
    variables: unique([...variables, ...withheld]),
    config: {
      ...config,
      env: config.env && (otherKeys(config.env, withheld) as Record<string, string>),
      headers: config.headers && { ...config.headers, ...Object.fromEntries(headers) },
    },
  };
}

/** An error for each secret that no variable can stand for, such as one in an argument or an address. */
function remainingSecrets(pkg: Package): Diagnostic[] {
  const servers = pkg.servers.filter(({ config, native }) => holdsSecret([config, native?.fields]));
  // A guard's command may search for `password=`, so only a sure token counts there.
  const hooks = allHooks(pkg).filter(
    ({ handler: { command = "", ...others }, native }) => findSecret(command) || holdsSecret([others, native?.env]),
  );
  return [
    ...servers.map(({ name, file }) => ({ what: `The server ${name}`, file })),
    ...hooks.map(({ event, file }) => ({ what: `The ${event} hook`, file })),
  ].map(({ what, file }) =>
    diagnostic("secret", `${what} holds a token or a password, which would be written into the project.`, {
      file,
      severity: "error",
      hint: "Name a variable instead, or install with --global.",
    }),
  );
}

/** A plugin's settings are its author's, and made to be shared. They stay as they are. */
export function withoutPrivateValues(loaded: Loaded): Loaded {
  const diagnostics = [...loaded.diagnostics];
  const packages = loaded.source.packages.map((given) => {
    if (given.origin !== "client-folder") return given;
    const pkg = { ...given, servers: given.servers.map((server) => withVariablesForSecrets(server, diagnostics)) };
    diagnostics.push(...remainingSecrets(pkg));
    return pkg;
  });
  return { ...loaded, diagnostics, source: { ...loaded.source, packages } };
}
