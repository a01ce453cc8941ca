import type { Client, Env } from "../model/client.ts";
import { type Diagnostic, diagnostic, SkillcError } from "../model/diagnostic.ts";
import { isOnPath } from "./process.ts";

export function missingClient({ command, installCommand }: Client, env: Env): Diagnostic | undefined {
  return isOnPath(command, env)
    ? undefined
    : diagnostic("client-missing", `The program "${command}" is not on PATH.`, {
        hint: `Install it with: ${installCommand}`,
      });
}

/** Reports every missing client at once. */
export function requireClients(clients: Client[], env: Env): void {
  const missing = clients.flatMap((client) => missingClient(client, env) ?? []);
  if (missing.length > 0) throw new SkillcError(missing);
}
