// Compares what a real client sends to the stand-in model with what was compiled for it.

import { segmentsOf } from "../../body/segments.ts";
import { runHeadless } from "../../launch/headless.ts";
import { allEnded, type Limit } from "../../launch/pool.ts";
import { startStandIn } from "../../launch/stand-in.ts";
import type { ToolCall, User } from "../../model/client.ts";
import type { Exposure } from "../../model/plan.ts";
import { unique } from "../../util/collections.ts";
import { oneLine } from "../../util/wording.ts";
import type { OpenSession } from "../session/open.ts";
import { CLIENT_TIMEOUT_MS } from "./runner.ts";
import type { Finding } from "./types.ts";

export interface ProbeContext {
  session: OpenSession;
  user: User;
  limit: Limit;
  signal?: AbortSignal;
  onChecked(count: number): void;
}

/** One word for each positional argument, so that an unescaped `$5` is visibly replaced. */
const INPUT = "w0 w1 w2 w3 w4 w5 w6 w7 w8 w9";
/** Each run loads every skill of the source. So a large source gets larger batches, and not many more runs. */
const BATCH = { least: 20, runs: 10 };

/** Runs one prompt, and returns the text of each request. */
async function ask(
  { session, user, limit, signal }: ProbeContext,
  problems: string[],
  prompt: string,
  turns: ToolCall[][] = [],
): Promise<string[]> {
  const { client } = session;
  return limit(async () => {
    const model = await startStandIn(client.protocol, (_, index) => (turns[index]?.length ? turns[index] : "done"));
    try {
      const offline = client.offline(model.url);
      const env = { ...user.env, ...offline.env, ...session.env };
      const transcript = await runHeadless(client, prompt, {
        env,
        args: [...offline.args, ...session.args],
        cwd: user.cwd,
        signal,
        timeoutMs: CLIENT_TIMEOUT_MS,
      });
      problems.push(...transcript.problems, ...(transcript.error ? [transcript.error] : []));
      return model.requests.map(({ text }) => text);
    } finally {
      await model.close();
    }
  });
}

/** Keeps only letters and digits, for comparing descriptions: clients reflow them, and one escapes `<` as an entity. */
function letters(text: string): string {
  return text.replace(/&(lt|gt|amp|quot);|[^\p{L}\p{N}]/gu, "");
}

/** What follows the skill's name in the listing, if it is there. */
function entryOf(listing: string, start: string): string | undefined {
  for (let at = listing.indexOf(start); at >= 0; at = listing.indexOf(start, at + 1)) {
    const rest = listing.slice(at + start.length, at + start.length + 20_000);
    if (!/^(:?[\w-])/.test(rest)) return rest;
  }
  return undefined;
}

function judgeDescription({ listing, description }: Exposure, entry: string | undefined): Finding["description"] {
  if (listing === "hidden") return entry === undefined ? "hidden" : "leaked";
  const wanted = letters(description);
  const found = letters(entry?.slice(0, description.length * 5 + 100) ?? "");
  return entry !== undefined && found.includes(wanted)
    ? "shown"
    : found.slice(0, 40).includes(wanted.slice(0, 8)) && entry
      ? "cut"
      : "missing";
}

/**
 * The pieces of text that must reach the model. In native text, words that may be the client's own placeholders are
 * skipped.
 */
function piecesOf({ skill, continuedIn }: Exposure): string[] {
  const texts = segmentsOf(skill).flatMap((segment) =>
    segment.kind === "text" ? segment.text : segment.kind === "raw" ? segment.text.split(/\S*[${]\S*/) : [],
  );
  // A text in parts may be cut after any line, or between the words of a very long one.
  const pieces = continuedIn
    ? texts.flatMap((text) => text.split("\n")).flatMap((line) => (line.length > 1000 ? line.split(" ") : line))
    : texts;
  return pieces.map(oneLine).filter(Boolean);
}

/** Whether the skill's text arrived at all, and whether all of it did. Clients may change white space. */
function judgeText(exposure: Exposure, sent: string): { arrived: boolean; intact: boolean } {
  const pieces = piecesOf(exposure);
  const intact = pieces.every((piece) => sent.includes(piece));
  return { intact, arrived: intact || pieces.some((piece) => sent.includes(piece.slice(0, 20))) };
}

export async function probeClient(context: ProbeContext): Promise<{ findings: Finding[]; problems: string[] }> {
  const { client, plan } = context.session;
  const exposures = plan.exposed.filter(({ skill }) => skill.kind !== "agent");
  const problems: string[] = [];
  const [listing] = await ask(context, problems, "Hello.");
  if (listing === undefined)
    return { findings: [], problems: problems.length > 0 ? problems : ["The client sent no request."] };
  const always = oneLine(listing);

  const calls = new Map<Exposure, ReturnType<typeof judgeText>>();
  const call = async (batch: Exposure[], prompt: string, turns?: ToolCall[][]): Promise<void> => {
    let sent = oneLine((await ask(context, problems, prompt, turns)).join("\n"));
    for (const exposure of batch) {
      // This skill's text is in every request. One copy is removed, so that only a second copy counts as an invocation.
      if (exposure.listing === "text") sent = piecesOf(exposure).reduce((rest, piece) => rest.replace(piece, ""), sent);
      calls.set(exposure, judgeText(exposure, sent));
    }
    context.onChecked(batch.length);
  };
  const together = client.loadTogether(exposures, INPUT).loaded;
  const size = Math.min(client.mostLoadedTogether, Math.max(BATCH.least, Math.ceil(together.length / BATCH.runs)));
  const batches = Array.from({ length: Math.ceil(together.length / size) }, (_, index) =>
    client.loadTogether(together.slice(index * size, (index + 1) * size), INPUT),
  );
  const alone = exposures.filter((exposure) => exposure.typed && !together.includes(exposure));
  await allEnded([
    ...batches.map(({ loaded, prompt, calls, laterCalls = [] }) => call(loaded, prompt, [calls, laterCalls])),
    ...alone.map((exposure) => call([exposure], `${exposure.typed} ${INPUT}`)),
  ]);

  const findings = exposures.map((exposure): Finding => {
    const { id, file, package: owner } = exposure.skill;
    const inline = exposure.listing === "text" ? judgeText(exposure, always) : undefined;
    const entry = entryOf(listing, client.listed(exposure.name));
    const called = calls.get(exposure);
    const isListed = inline ? inline.arrived : entry !== undefined;
    return {
      id,
      package: owner,
      path: file,
      loaded: exposure.listing === "hidden" ? (called?.arrived ?? null) : isListed || called?.arrived === true,
      description: inline
        ? letters(listing).includes(letters(exposure.description))
          ? "shown"
          : "missing"
        : judgeDescription(exposure, entry),
      invocable: called?.arrived ?? null,
      intact: inline?.intact === false ? false : (called?.intact ?? inline?.intact ?? null),
    };
  });
  return { findings, problems: unique(problems) };
}
