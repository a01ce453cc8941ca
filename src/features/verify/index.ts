import { availableParallelism } from "node:os";
import type { Adapter } from "../../adapter.ts";
import { allEnded, type Limit, limiter } from "../../launch/pool.ts";
import { missingClient } from "../../launch/require.ts";
import type { TargetOptions } from "../../model/adapter.ts";
import { type Diagnostic, diagnostic, isError, type Outcome, settle } from "../../model/diagnostic.ts";
import type { Selection, Source } from "../../model/package.ts";
import { type Loaded, load } from "../../pipeline.ts";
import { chooseTargets, clientOf } from "../../registry.ts";
import { userOf } from "../../util/user.ts";
import { count } from "../../util/wording.ts";
import { withScratch } from "../../write/scratch.ts";
import { openSession } from "../session/open.ts";
import { findSource, type SourceOptions } from "../shared/find.ts";
import { select } from "../shared/select.ts";
import { applySeverities } from "../shared/severities.ts";
import { compareWithSource } from "./compare.ts";
import { defuse } from "./defuse.ts";
import { findOwnSources, type OwnSource } from "./own-sources.ts";
import { probeClient } from "./probe.ts";
import { scratchUser } from "./runner.ts";
import type { Comparison, Finding } from "./types.ts";

export interface VerifyOptions extends SourceOptions, TargetOptions, Selection {
  signal?: AbortSignal;
  /** Called with the number of skills checked so far, over all clients. */
  onProgress?: (checked: number) => void;
}

export interface VerifyResult extends Outcome {
  root?: string;
  clients: {
    target: string;
    status: "passed" | "failed" | "skipped";
    skills: Finding[];
    /** Set where the source is in this client's own format. */
    comparison?: Comparison;
  }[];
}

type ClientResult = VerifyResult["clients"][number] & { diagnostics: Diagnostic[] };

interface Subject {
  /** The whole source, the part of it that the user selected, and that part without anything that runs. */
  loaded: Loaded;
  selected: Source;
  defused: Source;
  ownSources: Map<string, OwnSource>;
}

function diagnosticsOf(target: string, findings: Finding[], problems: string[], isCollection: boolean): Diagnostic[] {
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
  const message = `the model gets ${count(cut, "description")} cut, or not at all.`;
  // Users install the packages of a collection one by one, and `check` measures each alone.
  if (cut > 0 && isCollection)
    diagnostics.push(
      diagnostic("description-cut", `With all packages in one session, ${message}`, { target, severity: "info" }),
    );
  else if (cut > 0) diagnostics.push(diagnostic("description-cut", `In a session, ${message}`, { target }));
  return diagnostics;
}

async function verifyClient(
  { loaded, selected, defused, ownSources }: Subject,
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

  const { signal } = options;
  const own = ownSources.get(target);
  const compared =
    own && (await compareWithSource({ adapter, client, own, loaded, selected, options, env, limit, signal }));
  return withScratch(async (scratch) => {
    const user = scratchUser(client, scratch, env);
    const session = await openSession(defused, adapter, user, { providers: options.providers });
    const { findings, problems } = await probeClient({ session, user, limit, signal, onChecked });
    const diagnostics = [
      ...diagnosticsOf(target, findings, problems, defused.packages.length > 1),
      ...(compared?.diagnostics ?? []),
    ];
    return {
      target,
      status: diagnostics.some(isError) ? "failed" : "passed",
      skills: findings,
      comparison: compared?.comparison,
      diagnostics: [...session.diagnostics, ...diagnostics],
    };
  });
}

/**
 * Starts each installed client against a loopback stand-in, and checks what it sends. A client whose own format the
 * source has must also offer the same from the source and from the output. It runs nothing of the package.
 */
export function verify(options: VerifyOptions = {}): Promise<VerifyResult> {
  return settle<VerifyResult>({ clients: [] }, async () => {
    const location = await findSource(options);
    const loaded = await load(location, { keepsIgnored: false });
    const selected = select(loaded.source, options);
    const { source, diagnostics: notes } = defuse(selected);
    // One file is no client's format, whatever lies around it.
    const ownSources = location.file ? new Map() : await findOwnSources(loaded);
    const subject = { loaded, selected, defused: source, ownSources };
    const adapters = chooseTargets(options, source.config).filter(({ client }) => client || options.targets?.length);
    const limit = limiter(Math.min(8, availableParallelism() + 1));
    let checked = 0;
    const onChecked = (more: number): void => {
      checked += more;
      options.onProgress?.(checked);
    };
    const all = await allEnded(adapters.map((adapter) => verifyClient(subject, adapter, options, limit, onChecked)));
    const diagnostics = [...loaded.diagnostics, ...notes, ...all.flatMap((client) => client.diagnostics)];
    if (
      all.every(({ status, skills, comparison }) => status !== "failed" && !skills.length && !comparison?.source.length)
    ) {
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
