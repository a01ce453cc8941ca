import { availableParallelism } from "node:os";
import { join } from "node:path";
import fs from "fs-extra";
import type { Adapter } from "../../adapter.ts";
import { offlineLaunch } from "../../launch/offline.ts";
import { allEnded, type Limit, limiter } from "../../launch/pool.ts";
import { missingClient } from "../../launch/require.ts";
import type { TargetOptions } from "../../model/adapter.ts";
import { type Diagnostic, diagnostic, type Outcome, settle } from "../../model/diagnostic.ts";
import type { Selection, Source } from "../../model/package.ts";
import { chooseTargets, clientOf } from "../../registry.ts";
import { userOf } from "../../util/user.ts";
import { count } from "../../util/wording.ts";
import { withScratch } from "../../write/scratch.ts";
import { openSession } from "../session/open.ts";
import type { SourceOptions } from "../shared/find.ts";
import { openSource } from "../shared/open.ts";
import { applySeverities } from "../shared/severities.ts";
import { defuse } from "./defuse.ts";
import { probeClient } from "./probe.ts";
import type { Finding } from "./types.ts";

export interface VerifyOptions extends SourceOptions, TargetOptions, Selection {
  signal?: AbortSignal;
  /** Called with the number of skills checked so far, over all clients. */
  onProgress?: (checked: number) => void;
}

export interface VerifyResult extends Outcome {
  root?: string;
  clients: { target: string; status: "passed" | "failed" | "skipped"; skills: Finding[] }[];
}

type ClientResult = VerifyResult["clients"][number] & { diagnostics: Diagnostic[] };

function resultOf(target: string, findings: Finding[], problems: string[]): ClientResult {
  const diagnostics = problems.map((problem) => diagnostic("client-failed", problem, { target }));
  for (const { id, path, loaded, description, invocable, intact } of findings) {
    const place = { target, file: path, skill: id };
    const faults = [
      [loaded === false, "was not loaded"],
      [description === "leaked", "is shown to the model, which must not see it"],
      [invocable === false, "could not be called"],
      [intact === false, "did not reach the model as written"],
    ] as const;
    const fault = faults.find(([isFault]) => isFault);
    if (fault) diagnostics.push(diagnostic("mismatch", `${id} ${fault[1]}.`, place));
    else if (intact === null)
      diagnostics.push(
        diagnostic("not-checked", `${id} cannot be called without a terminal, so its text is not checked.`, place),
      );
  }
  const cut = findings.filter(
    ({ loaded, description }) => loaded && (description === "cut" || description === "missing"),
  ).length;
  if (cut > 0)
    diagnostics.push(
      diagnostic("description-cut", `The model gets ${count(cut, "description")} cut, or not at all.`, { target }),
    );
  return {
    target,
    status: diagnostics.some(({ severity }) => severity === "error") ? "failed" : "passed",
    skills: findings,
    diagnostics,
  };
}

async function verifyClient(
  source: Source,
  adapter: Adapter,
  options: VerifyOptions,
  limit: Limit,
  onChecked: (count: number) => void,
): Promise<ClientResult> {
  const target = adapter.id;
  const { env } = userOf(options);
  const client = await clientOf(adapter);
  const missing = missingClient(client, env);
  if (missing)
    return { target, status: "skipped", skills: [], diagnostics: [{ ...missing, severity: "warning", target }] };

  return withScratch(async (scratch) => {
    const [home, cwd] = [join(scratch, "home"), join(scratch, "project")];
    // Clients search parent folders for settings and keys. A .git folder and an .env file stop that search here.
    fs.ensureDirSync(join(cwd, ".git"));
    fs.outputFileSync(join(cwd, ".env"), "");
    const user = { home, cwd, env: offlineLaunch(client, "http://127.0.0.1:9", home, env).env };
    const session = await openSession(source, adapter, user, { providers: options.providers });
    const { findings, problems } = await probeClient({ session, user, limit, signal: options.signal, onChecked });
    const result = resultOf(target, findings, problems);
    return { ...result, diagnostics: [...session.diagnostics, ...result.diagnostics] };
  });
}

/** Starts each installed client against a loopback stand-in, and checks what it sends. It runs nothing of the package. */
export function verify(options: VerifyOptions = {}): Promise<VerifyResult> {
  return settle<VerifyResult>({ clients: [] }, async () => {
    const loaded = await openSource(options);
    const { source, diagnostics: notes } = defuse(loaded.source);
    const adapters = chooseTargets(options, source.config).filter(({ client }) => client || options.targets?.length);
    const limit = limiter(Math.min(8, availableParallelism() + 1));
    let checked = 0;
    const onChecked = (more: number): void => {
      checked += more;
      options.onProgress?.(checked);
    };
    const all = await allEnded(adapters.map((adapter) => verifyClient(source, adapter, options, limit, onChecked)));
    const diagnostics = [...loaded.diagnostics, ...notes, ...all.flatMap((client) => client.diagnostics)];
    if (all.every(({ status, skills }) => status !== "failed" && skills.length === 0)) {
      diagnostics.push(
        diagnostic("not-checked", "Nothing could be checked.", {
          severity: "error",
          hint: "It takes a skill, and an installed client that the skill is for.",
        }),
      );
    }
    return {
      ...applySeverities(source, diagnostics),
      root: source.root,
      clients: all.map(({ diagnostics, ...client }) => client),
    };
  });
}
