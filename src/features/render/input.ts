// What a user typed after a skill's name.
import { type Diagnostic, diagnostic, SkillcError } from "../../model/diagnostic.ts";
import type { Skill } from "../../model/skill.ts";
import { didYouMean } from "../../util/wording.ts";

export interface Input {
  /** The input without its `--name=value` flags. */
  text: string;
  words: string[];
  values: Map<string, string>;
}

const FLAG = /(?<=^|\s)--([\p{L}\p{N}_-]+)=(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|“([^”]*)”|(\S*))[ \t]*/gu;

/** Splits typed input into variables and text. `given` holds the variables that were passed separately. */
export function parseInput(skill: Skill, typed: string, given: Record<string, string> = {}): Input {
  const variables = skill.inputVariables ?? [];
  const names = variables.map(({ name }) => name);
  const values = new Map(Object.entries(given));
  const rest = typed.replace(FLAG, (whole, name: string, double?: string, ...others: (string | undefined)[]) => {
    if (!names.includes(name) || values.has(name)) return whole;
    values.set(
      name,
      double?.replace(/\\(["\\])/g, "$1") ?? others.slice(0, 3).find((value) => value !== undefined) ?? "",
    );
    return "";
  });

  const problems: Diagnostic[] = [];
  const refuse = (message: string): void =>
    void problems.push(
      diagnostic("invalid-input", message, {
        skill: skill.id,
        hint: "Give it as --name=value. If skillc has an option of that name, put it after --.",
      }),
    );
  for (const name of Object.keys(given))
    if (!names.includes(name)) refuse(`${skill.id} has no variable "${name}".${didYouMean(name, names)}`);
  for (const { name, required, defaultValue, options } of variables) {
    const value = values.get(name) ?? defaultValue;
    if (required && !value) refuse(`${skill.id} needs --${name}=value.`);
    else if (value !== undefined && options && !options.includes(value))
      refuse(`--${name} takes ${options.join(", ")}, not "${value}".`);
    values.set(name, value ?? "");
  }
  if (problems.length > 0) throw new SkillcError(problems);
  const text = rest === typed ? typed : rest.trim();
  const words = [...text.matchAll(/"([^"]*)"|'([^']*)'(?!\S)|\S+/g)].map(
    ([whole, double, single]) => double ?? single ?? whole,
  );
  return { text, words, values };
}

/** The input as a user would type it into a client. */
export function typedForm({ text, values }: Input): string {
  const flags = [...values]
    .filter(([, value]) => value !== "")
    .map(([name, value]) => `--${name}=${/^[^\s"']+$/.test(value) ? value : `"${value.replace(/["\\]/g, "\\$&")}"`}`);
  return [...flags, text].filter(Boolean).join(" ");
}
