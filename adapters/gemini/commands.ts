import { printBody, type Syntax } from "../../src/body/print.ts";
import { isExample } from "../../src/body/segments.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { printToml } from "../../src/emit/toml.ts";
import type { Skill } from "../../src/model/skill.ts";
import { oneLine } from "../../src/util/wording.ts";
import { foldersOf, type OutputPaths } from "./paths.ts";

/** An empty shell snippet expands to nothing and needs no permission. Put inside `!{`, `@{` or `{{args}}`, it is the only way to keep those as text. */
const NOTHING = "!{}";

const BUILT_IN =
  "about agents auth bug chat clear commands compress copy corgi directory docs editor extensions footer help hooks ide init mcp memory model permissions plan policies privacy quit resume rewind settings setup-github shortcuts skills stats tasks terminal-setup theme tools upgrade vim voice".split(
    " ",
  );

const SYNTAX: Partial<Syntax> = {
  text: (text) => text.replace(/[!@](?=\{)|\{(?=\{args\}\})/g, `$&${NOTHING}`),
  glue: (before, after) => (/[!@]$/.test(before) && after.startsWith("{") ? NOTHING : ""),
  input: "{{args}}",
  include: (path) => `@{${path}}`,
  shell(segment, command) {
    const { parts, quotesInput } = segment;
    // A snippet of Gemini's own has no escapes in it.
    if (quotesInput && parts.every(({ kind }) => kind === "text" || kind === "input"))
      return `!{${parts.map((part) => (part.kind === "text" ? part.text : "{{args}}")).join("")}}`;
    // Gemini quotes the input inside a snippet, which another author's own quotes would undo. So only fixed commands run.
    return !isExample(segment) && parts.every(({ kind }) => kind === "text") && !/[{}]/.test(command)
      ? `!{${command}}`
      : undefined;
  },
};

export function isBuiltIn(name: string): boolean {
  return BUILT_IN.includes(name);
}

/** Returns the command's path. `folder` is the skill's own in the output. */
export function addCommand(draft: Draft, skill: Skill, name: string, folder: string, paths: OutputPaths): string {
  const path = `${paths.prefix}commands/${name.replaceAll(":", "/")}.toml`;
  const prompt = printBody(skill, {
    ...SYNTAX,
    ...foldersOf(draft, skill, folder, paths),
    notes:
      skill.resources.length > 0 || skill.linksTo?.length
        ? [`Relative paths start at \`${paths.shown}${folder}\`.`]
        : [],
  });
  draft.file(
    path,
    printToml({ description: oneLine(skill.description), prompt: prompt.endsWith("\n") ? prompt : `${prompt}\n` }),
    skill.file,
  );
  return path;
}
