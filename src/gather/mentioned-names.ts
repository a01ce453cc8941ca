// Finds where a text names a skill, a command, a subagent or a server of the source.
import { languageFinder } from "../body/code.ts";
import type { NameSegment } from "../model/segment.ts";
import type { Skill } from "../model/skill.ts";
import type { NameIndex } from "./name-index.ts";

/** A part of a text, and what it stands for. */
export interface Mention<T> {
  start: number;
  end: number;
  value: T;
}

// Each pattern starts at a rare character and looks back from there, which is many times faster than trying each word.
const QUALIFIED = /:(?=\w)(?<=(?<![\w./:$-])([/$]?)([\w-]{1,64}):)((?:[\w-]+:)*[\w-]*\w)(?![\w/-]|\.\w)/g;
const TYPED = /\/(?<=(?:^|[\s`("*])\/)([a-z][\w-]*)(?![\w/:-]|\.\w)/g;
const SUBAGENT_TYPE = /\b(?:subagent_type|agent_type|agent_name)["'`]?\s{0,3}[:=]\s{0,3}["'`]?([\w-]+)(?![\w:-])/g;
const SERVER = /\bmcp__([\w-]+?)__/g;
/** The languages of code blocks that hold prose or diagrams. */
const PROSE = /^(|md|markdown|te?xt|dot|mermaid)$/;
/** A task of a build tool, an image and a commit message have colons in them too. */
const PROGRAM_BEFORE = /\b(npm|bun|yarn|pnpm|rake|artisan|docker|git|make|gradle) [^`\n]*$/;

export function nameSegment(item: Skill, text: string, use: NameSegment["use"]): NameSegment {
  return { kind: "name", text, use, of: item.kind, package: item.package, id: item.id };
}

/** A skill, a command and a subagent may share a name. The words around it say which is meant. */
function likeliest(candidates: Skill[], isTyped: boolean, around: string): Skill | undefined {
  const kinds = isTyped
    ? ["command", "skill"]
    : /agent/i.test(around)
      ? ["agent", "skill", "command"]
      : ["skill", "agent", "command"];
  return kinds.flatMap((kind) => candidates.filter((item) => item.kind === kind))[0];
}

export function mentionedNames(text: string, index: NameIndex, from: string): Mention<NameSegment>[] {
  const mentions: Mention<NameSegment>[] = [];
  const add = (start: number, value: NameSegment): void =>
    void mentions.push({ start, end: start + value.text.length, value });

  for (const { 1: sign = "", 2: lead = "", 3: rest = "", index: colon } of text.matchAll(QUALIFIED)) {
    // A user calls on a subagent as @agent-<name>.
    const prefix = text[colon - lead.length - 1] === "@" ? lead.replace(/^agent-/, "") : lead;
    const candidates = index.named(`${prefix}:${rest}`, from);
    const [written, start] = [`${sign}${prefix}:${rest}`, colon - prefix.length - sign.length];
    if (candidates.length === 0) {
      const owner = index.withNativePart(prefix, rest);
      if (owner) add(start, { kind: "name", text: written, use: "typed", of: "native", package: owner, id: rest });
      continue;
    }
    const before = text.slice(Math.max(0, start - 24), start);
    const item = likeliest(
      candidates,
      sign !== "",
      before + text.slice(colon, start + written.length + 12).replace(`:${rest}`, ""),
    );
    if (item) add(start, nameSegment(item, written, sign ? "typed" : "called"));
  }
  for (const { 0: written, 1: name = "", index: start } of text.matchAll(TYPED)) {
    const item = likeliest(index.named(name, from), true, "");
    if (item) add(start, nameSegment(item, written, "maybeTyped"));
  }
  for (const { 0: whole, 1: name = "", index: start } of /agent_(type|name)/.test(text)
    ? text.matchAll(SUBAGENT_TYPE)
    : []) {
    const agent = index.named(name, from).find(({ kind }) => kind === "agent");
    if (agent) add(start + whole.length - name.length, nameSegment(agent, name, "called"));
  }
  for (const { 0: written, 1: name = "", index: start } of text.includes("mcp__") ? text.matchAll(SERVER) : []) {
    const [server, owner] = index.server(name, from) ?? [];
    if (server && owner)
      add(start, {
        kind: "name",
        text: written,
        use: "called",
        of: "server",
        package: owner.name,
        id: server.name,
      });
  }
  return mentions;
}

/** In code, `a:b` names an item only where the words before it say so. `text` is a part of `whole`. */
export function withoutProgramWords(
  mentions: Mention<NameSegment>[],
  text: string,
  whole: string,
): Mention<NameSegment>[] {
  if (mentions.length === 0) return mentions;
  const [languageAt, offset] = [languageFinder(whole), Math.max(0, whole.indexOf(text))];
  return mentions.filter(({ start, value }) => {
    const before = text.slice(Math.max(0, start - 40), start).replace(/^[\s\S]*\n/, "");
    if (value.use !== "called" || value.of === "server" || /skill|agent/i.test(before)) return true;
    const language = languageAt(offset + start);
    const isCommand =
      PROGRAM_BEFORE.test(before) && (language !== undefined || before.includes("`") || /^\w+ \w+ $/.test(before));
    return !isCommand && PROSE.test(language ?? "");
  });
}
