// What a remote source would run or pre-approve needs its user's yes.

import { withVariables } from "../../emit/variables.ts";
import { fail } from "../../model/diagnostic.ts";
import type { Package } from "../../model/package.ts";
import type { Hook } from "../../model/programs.ts";
import { allHooks, allVariants } from "../../util/variants.ts";
import { oneLine } from "../../util/wording.ts";

export interface ConsentOptions {
  /** Accept the hooks, servers and pre-approved tools of remote sources. An install also records trust in its hooks. */
  yes?: boolean;
  /** Asked instead, with one line for each. Without either, a remote source is refused. */
  confirm?: (grants: string[]) => boolean | Promise<boolean>;
}

function describeHook({ handler, native, ...neutral }: Hook): string {
  const { event, matcher } = native ?? neutral;
  if (native?.rules) return `rules that refuse calls, from ${neutral.file}`;
  const action = handler.command ? [handler.command, ...(handler.args ?? [])].join(" ") : JSON.stringify(handler);
  // A variable such as BASH_ENV changes what a command runs.
  const variables = neutral.env ? ` with ${JSON.stringify(neutral.env)}` : "";
  return `hook on ${event}${matcher ? ` (${matcher})` : ""}: ${withVariables(action)}${variables}`;
}

export function hookLinesOf(packages: Package[]): string[] {
  return [
    ...new Set(packages.flatMap((pkg) => allHooks(pkg).map((hook) => oneLine(`${pkg.name}: ${describeHook(hook)}`)))),
  ];
}

export function grantsOf(packages: Package[]): string[] {
  const grants = packages.flatMap((pkg) => {
    const skills = allVariants(pkg);
    const lines = [
      ...allHooks(pkg).map(describeHook),
      ...pkg.servers.map(
        ({ name, config: { command, args = [], url, type, ...rest }, cwd, variables, native }) =>
          `MCP server ${name}: ${[command ?? url, ...args, JSON.stringify({ ...rest, cwd, variables: variables?.length ? variables : undefined, ...native?.fields }).replace(/^\{\}$/, "")].join(" ")}`,
      ),
      ...skills.flatMap(({ id, allowedTools }) =>
        allowedTools?.length ? `${id} pre-approves: ${allowedTools.join(", ")}` : [],
      ),
      ...skills.flatMap(({ id, extras }) =>
        extras.mcpServers ? `${id} has MCP servers: ${JSON.stringify(extras.mcpServers)}` : [],
      ),
      ...skills.flatMap(({ id, native }) =>
        Object.entries(native?.fields ?? {}).flatMap(([key, value]) =>
          /mcp|sandbox|approval|hooks|notify|url/i.test(key) && value !== "read-only"
            ? `${id} sets ${key}: ${JSON.stringify(value)}`
            : [],
        ),
      ),
      ...skills.flatMap(({ id, permissionMode }) =>
        permissionMode ? `${id} sets the permission mode ${permissionMode}` : [],
      ),
      ...pkg.native
        .flatMap(({ fields, hookFields }) => Object.entries({ ...fields, ...hookFields }))
        .map(([key, value]) => `${key}: ${JSON.stringify(value)}`),
      ...pkg.native.flatMap(({ files }) => files).map(({ path }) => `component: ${path}`),
    ];
    return lines.map((line) => oneLine(`${pkg.name}: ${withVariables(line)}`));
  });
  return [...new Set(grants)];
}

export async function requireConsent(grants: string[], { yes, confirm }: ConsentOptions): Promise<void> {
  if (grants.length === 0 || yes || (await confirm?.(grants))) return;
  fail(
    "needs-consent",
    `A remote source would run or pre-approve the following, and was not accepted:\n${grants.map((line) => `    ${line}`).join("\n")}`,
  );
}
