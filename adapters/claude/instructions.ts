// A loose install's always-on text. Claude Code loads each file in `rules/` as it does a CLAUDE.md.
import { codeFinder } from "../../src/body/code.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { printInstructions } from "../../src/emit/instructions.ts";
import type { Instructions } from "../../src/model/package.ts";
import { filesPhrase, type PackagePaths } from "./paths.ts";
import { JOINER } from "./syntax.ts";

/** Outside code, Claude Code takes such a word for a file to import, and it could name any file of the user's. */
const IMPORT = /(?<=^|\s)@(?=\S)/g;

export function addRule(draft: Draft, instructions: Instructions[], paths: PackagePaths): void {
  const text = printInstructions(instructions, filesPhrase(paths));
  const isInCode = codeFinder(text);
  const escaped = text.replace(IMPORT, (sign, offset: number) => (isInCode(offset) ? sign : sign + JOINER));
  // The first line keeps a text that starts with `---` from being taken for a header.
  const { name } = paths.pkg;
  draft.file(`rules/skillc-${name}.md`, `Instructions of ${name}:\n\n${escaped}\n`, instructions[0]?.file ?? "");
}
