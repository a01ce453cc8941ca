import type { Adapter } from "../../adapter.ts";
import type { TargetOptions } from "../../model/adapter.ts";
import type { Client, Launch, User } from "../../model/client.ts";
import { type Diagnostic, SkillcError } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import type { Plan } from "../../model/plan.ts";
import { planFor } from "../../pipeline.ts";
import { clientOf } from "../../registry.ts";
import { OWN_VALUE } from "../../util/user.ts";
import { type WriteResult, write } from "../../write/writer.ts";
import { checkHooksRun, pathWithNode } from "./guards.ts";
import { clearHome, fillHome, makeHome } from "./homes.ts";
import { sweep } from "./prune.ts";

/** A session, with the plan and the client that skillc's own commands need. */
export interface OpenSession extends Launch {
  path: string;
  client: Client;
  plan: Plan;
  plugins: string[];
  diagnostics: Diagnostic[];
  dispose(): Promise<void>;
}

export async function openSession(
  source: Source,
  adapter: Adapter,
  user: User,
  options: TargetOptions & { detached?: boolean; args?: string[] },
): Promise<OpenSession> {
  const client = await clientOf(adapter);
  const warnings = checkHooksRun(source.packages, client, user, options.args);
  await sweep(user, false);
  const path = makeHome(user, adapter.id);
  const dispose = (): Promise<void> => clearHome(path);
  try {
    const plan = await planFor(source, adapter, { layout: "session", root: path }, options);
    const setup = client.session(path, user, plan, options.args ?? []);
    fillHome(path, setup, options.detached ?? false);
    // Any file in the way is only a copy of the user's, so it is safe to overwrite.
    const writePlan = (): Promise<WriteResult> => write([{ root: path, plan, force: true }]);
    const trust = await adapter.hookTrust?.();
    const written = await (trust ? trust.keep({ root: path, home: path }, plan, writePlan) : writePlan());
    if (written.diagnostics.length > 0) throw new SkillcError(written.diagnostics);
    const { args, plugins = [] } = setup;
    const own = Object.keys(setup.env).flatMap((name) => (user.env[name] ? [[OWN_VALUE + name, user.env[name]]] : []));
    const env = { ...setup.env, ...pathWithNode(plan, user.env), ...Object.fromEntries(own) };
    return {
      path,
      env,
      args,
      plugins,
      client,
      plan,
      diagnostics: [...plan.diagnostics, ...setup.diagnostics, ...warnings],
      dispose,
    };
  } catch (error) {
    await dispose();
    throw error;
  }
}
