// The placeholders that Claude Code fills in: in a body, and in a hook's or a server's command.
import { PACKAGE_DIR, SKILL_DIR } from "../../src/body/commands.ts";
import { text } from "../../src/body/segments.ts";
import type { BodyTraits, Enclosure, SourceSyntax, Span, Spelled } from "../../src/body/source-syntax.ts";
import type { Segment } from "../../src/model/segment.ts";

export const SPELLINGS: Record<string, Spelled> = {
  "${CLAUDE_SKILL_DIR}": "skillDir",
  "${CLAUDE_PLUGIN_ROOT}": "packageDir",
  "${CLAUDE_PLUGIN_DATA}": "dataDir",
  "${CLAUDE_PROJECT_DIR}": "projectDir",
  "${CLAUDE_SESSION_ID}": "sessionId",
  "${CLAUDE_EFFORT}": "effort",
};

const SNIPPET = /```![ \t]*\n([\s\S]*?)\n?[ \t]*```|```!([^`]+)```|(?<=^|\s)!`([^`]+)`/g;

/** The placeholder at the start of a word that follows a `$`, and how much of the word it takes. */
function dollarSegment(word: string, before: string, after: string, traits: BodyTraits): [Segment, number] | undefined {
  const indexed = /^ARGUMENTS\[(\d+)\]$/.exec(word);
  if (indexed)
    return traits.takesPositions ? [{ kind: "argument", index: Number(indexed[1]) }, word.length] : undefined;
  const [head = ""] = word.split("-");
  // $ARGUMENTS_FILE is a shell variable, and $ARGUMENTS_v2 the input with an ending.
  if (head.startsWith("ARGUMENTS") && !/^ARGUMENTS_[A-Z]/.test(head)) return [{ kind: "input" }, "ARGUMENTS".length];
  const name = [word, head].find((candidate) => traits.arguments.includes(candidate));
  if (name) return [{ kind: "argument", index: traits.arguments.indexOf(name), name }, name.length];
  // $100, $1.50 and awk's {print $1} are text.
  const isPosition =
    traits.takesPositions && /^\d$/.test(head) && !/^([.,]\d|\})/.test(after) && !/\{\s*print[^}\n]*$/.test(before);
  return isPosition ? [{ kind: "argument", index: Number(head) }, 1] : undefined;
}

function placeholder(
  source: string,
  { start, end }: Span,
  traits: BodyTraits,
): (Span & { segment: Segment }) | undefined {
  if (!traits.takesInput) return undefined;
  const word = source.slice(start + 1, end);
  const isEscaped = source[start - 1] === "\\" && source[start - 2] !== "\\";
  const found = dollarSegment(word, source.slice(Math.max(0, start - 60), start), source.slice(end, end + 2), traits);
  if (isEscaped && (found || /^(\d|ARGUMENTS)/.test(word))) return { start: start - 1, end, segment: text(`$${word}`) };
  return found && { start, end: start + 1 + found[1], segment: found[0] };
}

function* enclosures(source: string, { takesInput }: BodyTraits): Iterable<Enclosure> {
  if (!takesInput || !(source.includes("!`") || source.includes("`!"))) return;
  for (const match of source.matchAll(SNIPPET)) {
    yield {
      start: match.index,
      end: match.index + match[0].length,
      inner: match[1] ?? match[2] ?? match[3] ?? "",
      segmentsOf: (parts) => [{ kind: "shell", parts, fenced: match[3] === undefined }],
    };
  }
}

export const syntax: SourceSyntax = {
  isNeutral: true,
  spellings: SPELLINGS,
  pattern: /\$(?:ARGUMENTS\[\d+\]|\w[\w-]*)/,
  placeholder,
  enclosures,
};

/** The variable is always set, so a shell's fallback for it, as in `${CLAUDE_PLUGIN_ROOT:-.}`, is never used. */
const PLUGIN_ROOT = /\$\{CLAUDE_PLUGIN_ROOT(?::?[-=?][^{}]*)?\}|\$CLAUDE_PLUGIN_ROOT\b|\{\{\s*package_dir\s*\}\}/g;
const SKILL_FOLDER = /\$\{CLAUDE_SKILL_DIR\}|\$CLAUDE_SKILL_DIR\b|\{\{\s*skill_dir\s*\}\}/g;

export function withPlaceholders(command: string): string {
  return command.replace(PLUGIN_ROOT, PACKAGE_DIR).replace(SKILL_FOLDER, SKILL_DIR);
}
