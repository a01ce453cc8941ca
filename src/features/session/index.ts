import type { TargetOptions } from "../../model/adapter.ts";
import { explain, type Outcome, SkillcError } from "../../model/diagnostic.ts";
import type { Selection } from "../../model/package.ts";
import { adapterFor } from "../../registry.ts";
import { type UserOptions, userOf } from "../../util/user.ts";
import type { ConsentOptions } from "../shared/consent.ts";
import { openSources } from "../shared/open.ts";
import { applySeverities } from "../shared/severities.ts";
import { openSession } from "./open.ts";

export interface SessionOptions extends UserOptions, Selection, ConsentOptions, Pick<TargetOptions, "providers"> {
  target: string;
  /** One source, or several. Defaults to the current folder. An empty list gives a session with no skills. */
  source?: string | string[];
  /** The client's own arguments. They are checked, and merged into the session's. */
  args?: string[];
  /** Let the home outlive this process. Only `dispose`, `removeSession` and `pruneSessions` then clear it. */
  detached?: boolean;
}

/** `ok` is false if some skills have errors. The session then holds the others. */
export interface Session extends Outcome, AsyncDisposable {
  path: string;
  /** The folder that the diagnostics' paths start from. */
  root: string;
  /** The client's program. */
  command: string;
  /** To add to the client's environment. */
  env: Record<string, string>;
  /** The client's arguments. More may follow them. */
  args: string[];
  /** For the `plugins` option of an agent SDK. Empty for a client that takes none. */
  plugins: { type: "local"; path: string }[];
  /** Keeps a refreshed login, and removes the home. */
  dispose(): Promise<void>;
}

/** Makes a home in which a client has exactly the chosen skills, and the user's login. Throws a SkillcError if it cannot. */
export async function createSession(options: SessionOptions): Promise<Session> {
  try {
    const adapter = adapterFor(options.target);
    const { source, diagnostics } = await openSources([options.source ?? "."].flat(), options);
    const {
      path,
      env,
      args,
      plugins,
      client,
      dispose,
      diagnostics: more,
    } = await openSession(source, adapter, userOf(options), options);
    const reported = applySeverities(source, [...diagnostics, ...more]);
    return {
      ...reported,
      root: source.root,
      path,
      command: client.command,
      env,
      args,
      plugins: plugins.map((plugin) => ({ type: "local", path: plugin })),
      dispose,
      [Symbol.asyncDispose]: dispose,
    };
  } catch (error) {
    throw new SkillcError(explain(error));
  }
}
