// Rules for a skill's header.

import { segmentsOf } from "../../body/segments.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import { foldKey } from "../../model/forms.ts";
import { FIELDS, fieldOf } from "../../model/schemas.ts";
import type { Skill } from "../../model/skill.ts";
import { parseTool, type Risk, TOOL_RISKS } from "../../model/tools.ts";
import { isValidId } from "../../util/ids.ts";
import { nameOf } from "../../util/paths.ts";
import { nearMiss } from "../../util/wording.ts";
import { atField, atTexts, type Rule } from "./subject.ts";

const KEYS = new Map([...Object.keys(FIELDS), "variables", "isEnabled"].map((key) => [foldKey(key), key]));
/** Keys that other tools read. They resemble ours, but are not typos. */
const OTHER_KEYS = [
  "title",
  "date",
  "time",
  "mode",
  "types",
  "agents",
  "authors",
  "contact",
  "content",
  "skills",
  "color",
  "tier",
  "hook",
];

const specification: Rule = (subject) => {
  const { kind, name, id, folder, compatibility, description } = subject.skill;
  if (kind !== "skill") return [];
  const found: Diagnostic[] = [];
  const note = (field: string, message: string): void =>
    void found.push(atField(subject, field, "off-specification", message));
  if (folder && !isValidId(name)) note("name", `"${name}" is no valid skill name. The output uses "${id}".`);
  else if (folder && nameOf(folder) !== name)
    note("name", `The name differs from the folder ${nameOf(folder)}. The output uses "${id}" for both.`);
  if (compatibility && [...compatibility].length > 500) note("compatibility", "compatibility is over 500 characters.");
  if (/<\/?[a-z][\w-]*>/i.test(description))
    note("description", "The description holds a tag in angle brackets, which some hosts refuse.");
  return found;
};

const mistypedKeys: Rule = (subject) => {
  const { extras, kind, tools } = subject.skill;
  const typos = Object.keys(extras).flatMap((key) => {
    // A field's own key is among the extras if its value is the author's own data.
    const meant =
      OTHER_KEYS.includes(key) || fieldOf(key) ? undefined : KEYS.get(nearMiss(foldKey(key), KEYS.keys()) ?? "");
    return meant ? atField(subject, key, "mistyped-key", `No client reads "${key}". Did you mean "${meant}"?`) : [];
  });
  const misplaced =
    kind !== "agent" && tools
      ? [atField(subject, "tools", "mistyped-key", 'Only a subagent has "tools". Did you mean "allowed-tools"?')]
      : [];
  return [...typos, ...misplaced];
};

const mistypedTools: Rule = (subject) =>
  (["allowedTools", "disallowedTools", "tools"] as const).flatMap((field) =>
    (subject.skill[field] ?? []).flatMap((entry) => {
      const { name } = parseTool(entry);
      const meant = TOOL_RISKS.has(name) ? undefined : nearMiss(name, TOOL_RISKS.keys());
      return meant
        ? atField(
            subject,
            field,
            "mistyped-tool",
            `There is no tool "${name}", so the entry does nothing. Did you mean "${meant}"?`,
          )
        : [];
    }),
  );

/** The tools that a skill pre-approves, by the harm they can do. A server's tool may do anything. */
export function toolsByRisk({ allowedTools = [] }: Skill): Record<Risk, string[]> {
  const of = (risk: Risk): string[] =>
    allowedTools.filter((entry) => (TOOL_RISKS.get(parseTool(entry).name) ?? "execute") === risk);
  return { read: of("read"), execute: of("execute"), write: of("write") };
}

const preApproval: Rule = (subject) => {
  const { execute, write } = toolsByRisk(subject.skill);
  const blanket = execute
    .map(parseTool)
    .some(({ name, scope }) => name === "Bash" && (!scope || /^(\*|(ba|z)?sh)[: ]\*$/.test(scope)));
  if (blanket) return [atField(subject, "allowedTools", "blanket-bash", "It pre-approves every shell command.")];
  const parts = [
    execute.length > 0 ? `running ${execute.join(", ")}` : [],
    write.length > 0 ? `writing with ${write.join(", ")}` : [],
  ].flat();
  return parts.length > 0
    ? [atField(subject, "allowedTools", "pre-approved", `It pre-approves ${parts.join(", and ")}.`)]
    : [];
};

const variables: Rule = (subject) => {
  const { skill } = subject;
  const declared = skill.inputVariables?.map(({ name }) => name) ?? [];
  const segments = segmentsOf(skill);
  const used = new Set(segments.flatMap((segment) => (segment.kind === "variable" ? segment.name : [])));
  const unused = declared.filter((name) => !used.has(name) && skill.type !== "native");
  const prose = segments.flatMap((segment) =>
    segment.kind === "text" && segment.text.includes("{{")
      ? segment.text.replace(/(?<!`)(`{1,9})(?!`)[\s\S]*?\1/g, "")
      : [],
  );
  // Many bodies quote other template languages. So an undeclared {{name}} is reported only if the skill declares
  // variables, or if the name looks like a typo of a known one.
  const undeclared = [
    ...new Map(
      prose.flatMap((text) =>
        [...text.matchAll(/(?<![${])\{\{ ?([\p{L}_][\p{L}\p{N}_-]*) ?\}\}/gu)].map(
          ([whole, name]) => [whole, name as string] as const,
        ),
      ),
    ),
  ];
  return [
    ...unused.map((name) => atField(subject, "inputVariables", "unused-variable", `The body never uses {{${name}}}.`)),
    ...atTexts(
      subject,
      "undeclared-variable",
      undeclared.flatMap(([whole, name]): [string, string][] => {
        const meant =
          nearMiss(name, [...declared, "user_input", "skill_dir", "package_dir"]) ??
          (/^(args|arguments)$/i.test(name) ? "user_input" : undefined);
        const message = `${whole} is not declared, so it reaches the model as written.${meant ? ` Did you mean {{${meant}}}?` : ""}`;
        return skill.kind !== "agent" && (meant || declared.length > 0) ? [[whole, message]] : [];
      }),
    ),
  ];
};

export const HEADER_RULES = [specification, mistypedKeys, mistypedTools, preApproval, variables];
