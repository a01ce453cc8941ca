// Prints a body in a client's syntax. What the client cannot fill in is put in words, under a short legend.

import legend from "../../templates/legend.hbs";
import stepList from "../../templates/steps.hbs";
import type { ContextName, Segment } from "../model/segment.ts";
import type { Orchestration, Skill } from "../model/skill.ts";
import { uniqueBy } from "../util/collections.ts";
import { oneLine } from "../util/wording.ts";
import { isExample } from "./segments.ts";

export type SegmentOf<Kind> = Extract<Segment, { kind: Kind }>;

/** A folder as a placeholder that the client fills in, or as a phrase for the legend. */
export type Folder = { placeholder: string } | { phrase: string };

export interface Syntax {
  /** Escapes text that the client would misread. */
  text?(text: string): string;
  /** What to put between two printed pieces that would form a placeholder side by side, such as `!` and `{`. */
  glue?(before: string, after: string): string;
  input?: string;
  context?(name: ContextName): string | undefined;
  /** `before` is the printed text in front of it. Where one of these two gives nothing, the segment is put in words. */
  include?(path: string, segment: SegmentOf<"include">, before: string): string | undefined;
  argument?(segment: SegmentOf<"argument">, next: string): string | undefined;
  shell?(segment: SegmentOf<"shell">, command: string, before: string): string | undefined;
  skillDir: Folder;
  packageDir: Folder;
  /** What the user types to call the skill. */
  typed?: string;
  /** More lines for the legend. */
  notes?: string[];
}

const MEANINGS: Record<ContextName, string> = {
  projectDir: "the project's root folder",
  dataDir: "a lasting folder for this package's data, which the user may have to name",
  sessionId: "an id for this session",
  effort: "your reasoning effort",
};

const FOLDER_TERMS = { skillDir: "<skill_dir>", packageDir: "<package_dir>" };

/** What `printBody` needs of a skill. */
export type Printable = Pick<Skill, "body"> &
  Partial<Pick<Skill, "id" | "type" | "orchestration" | "inputVariables" | "legend">>;

/** A snippet as its author wrote it. */
export function snippet({ fenced }: SegmentOf<"shell">, command: string): string {
  return fenced ? `\`\`\`!\n${command}\n\`\`\`` : `!\`${command}\``;
}

class Printer {
  /** The segments that were put in words. */
  readonly worded: Segment[] = [];
  private readonly syntax: Syntax;

  constructor(syntax: Syntax) {
    this.syntax = syntax;
  }

  text(text: string): string {
    return this.syntax.text?.(text) ?? text;
  }

  print(segments: Segment[]): string {
    if (segments.length === 1) return this.piece(segments[0] as Segment, undefined, "");
    const pieces: string[] = [];
    for (const [index, segment] of segments.entries())
      pieces.push(this.piece(segment, segments[index + 1], pieces.at(-1) ?? ""));
    return pieces
      .map((piece, index) => (index > 0 ? (this.syntax.glue?.(pieces[index - 1] as string, piece) ?? "") : "") + piece)
      .join("");
  }

  private inWords(segment: Segment, term: string): string {
    this.worded.push(segment);
    return term;
  }

  private piece(segment: Segment, next: Segment | undefined, before: string): string {
    const { syntax } = this;
    switch (segment.kind) {
      case "raw":
        return segment.text;
      case "text":
      case "link":
      case "name":
        return this.text(segment.text);
      case "context":
        return syntax.context?.(segment.name) ?? this.inWords(segment, this.text(segment.text));
      case "include": {
        const path = this.print(segment.parts);
        return syntax.include?.(path, segment, before) ?? this.inWords(segment, `<content of: ${path}>`);
      }
      case "only":
        return this.print(segment.parts);
      case "input":
        return syntax.input ?? this.inWords(segment, "<user_input>");
      case "argument":
        return (
          syntax.argument?.(segment, next?.kind === "text" ? next.text : "") ?? this.inWords(segment, termOf(segment))
        );
      case "variable":
        return this.inWords(segment, `<${segment.name}>`);
      case "step":
        return `<result of step "${segment.name}">`;
      case "skillDir":
      case "packageDir": {
        const folder = syntax[segment.kind];
        return "placeholder" in folder ? folder.placeholder : this.inWords(segment, FOLDER_TERMS[segment.kind]);
      }
      case "shell": {
        const command = this.print(segment.parts);
        const native = syntax.shell?.(segment, command, before);
        if (native !== undefined) return native;
        return isExample(segment) ? snippet(segment, command) : this.inWords(segment, `<output of: ${command}>`);
      }
    }
  }
}

function termOf({ name, index }: SegmentOf<"argument">): string {
  return `<${name ?? `argument ${index + 1}`}>`;
}

function printSteps(id: string, { steps, mergeStrategy, outputFormat }: Orchestration, printer: Printer): string {
  return stepList({
    id,
    steps: steps.map(({ name, dependsOn, prompt }, index) => ({
      name,
      number: index + 1,
      needs: dependsOn.join(", "),
      prompt: printer.print(prompt),
    })),
    last: mergeStrategy === "last" && steps.at(-1)?.name,
    outputFormat: outputFormat && printer.text(outputFormat),
  }).trimEnd();
}

/** A Markdown file that no client fills anything into. The legend of the text that names it explains its terms. */
export function printFile(segments: Segment[]): string {
  return new Printer({ skillDir: { phrase: "" }, packageDir: { phrase: "" } }).print(segments);
}

export function printBody(skill: Printable, syntax: Syntax): string {
  const printer = new Printer(syntax);
  const body = [
    printer.print(skill.body),
    skill.orchestration && printSteps(skill.id ?? "", skill.orchestration, printer),
  ]
    .filter(Boolean)
    .join("\n\n");
  const worded = [...printer.worded, ...(skill.legend?.terms ?? [])];
  const notes = [...(syntax.notes ?? []), ...(skill.legend?.notes ?? [])];
  const words = skill.legend?.words ?? [];
  const variables = skill.inputVariables ?? [];
  if (skill.type === "native" || worded.length + variables.length + notes.length + words.length === 0) return body;

  const uses = (kind: Segment["kind"]): boolean => worded.some((segment) => segment.kind === kind);
  const phraseOf = (kind: "skillDir" | "packageDir"): string | false =>
    uses(kind) && "phrase" in syntax[kind] && syntax[kind].phrase;
  // Where the client fills a folder in, its files still have the term. The placeholder must not be escaped as text.
  const filledIn = (["skillDir", "packageDir"] as const).map((kind) =>
    uses(kind) && "placeholder" in syntax[kind]
      ? `- In the files that are named below, \`${FOLDER_TERMS[kind]}\` stands for ${syntax[kind].placeholder}\n`
      : "",
  );
  const positions = uniqueBy(
    worded.filter((segment) => segment.kind === "argument"),
    termOf,
  ).sort((a, b) => a.index - b.index);
  const key = legend({
    input: uses("input"),
    typed: syntax.typed,
    positions: positions.map((position) => ({
      term: termOf(position),
      number: position.index + 1,
      literal: !position.name && !position.isEmptyIfMissing && `$${position.index}`,
    })),
    variables: variables.map((variable) => ({
      ...variable,
      description: variable.description && oneLine(variable.description).replace(/[^.!?。！？]$/, "$&."),
      options: variable.options?.join(", "),
      hasDefault: variable.defaultValue !== undefined,
    })),
    skillDir: phraseOf("skillDir"),
    packageDir: phraseOf("packageDir"),
    values: uniqueBy(
      worded.filter((segment) => segment.kind === "context"),
      ({ text }) => text,
    ).map(({ name, text }) => ({ text, meaning: MEANINGS[name] })),
    include: uses("include"),
    shell: uses("shell"),
    notes,
    words,
  });
  const needsInput = syntax.input !== undefined && positions.length + variables.length > 0;
  return `${printer.text(key)}${filledIn.join("")}\n${needsInput ? `The user's input: ${syntax.input}\n\n` : ""}${body}`;
}
