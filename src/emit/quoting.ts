// A command that worked in a folder without a space must also work in an output that has one.

import type { SyntaxNode } from "unbash";
import { walkShell } from "../bridge/shell-syntax.ts";
import { FOLDER_VARIABLES } from "../bridge/variables.ts";
import type { Package } from "../model/package.ts";
import type { Hook } from "../model/programs.ts";
import { mapHooks } from "../util/variants.ts";

const FOLDER = new RegExp(
  `^\\$\\{?(${FOLDER_VARIABLES.package}|${FOLDER_VARIABLES.data}|${FOLDER_VARIABLES.project})\\b`,
);
/** Inside these, the shell does not split a variable at its spaces. */
const UNSPLIT = ["DoubleQuoted", "HereDocBody", "ParameterExpansion", "ArithmeticExpansion", "Assignment"];

/** The nodes between a node and the command that it is a part of. */
function withinCommand(above: SyntaxNode[]): SyntaxNode[] {
  return above.slice(above.findLastIndex(({ type }) => type === "Script"));
}

/** The places in a line where a double quote has to go. A line that does not parse is left as it is. */
function quoteOffsets(line: string): number[] {
  const offsets: number[] = [];
  const isValid = walkShell(line, (node, above) => {
    // The offsets in a script between escaped backticks are not those of the line.
    if (above.some((outer) => outer.type === "Script" && outer.source !== undefined)) return;
    if (node.type === "Command" && /(^|\/)(ba|z|da)?sh$/.test(node.name?.value ?? "")) {
      const [flag, script] = node.args;
      if (/^-\w*c$/.test(flag?.text ?? "") && script && /^'[^']*'$/.test(script.text))
        offsets.push(...quoteOffsets(script.text.slice(1, -1)).map((offset) => script.pos + 1 + offset));
    }
    if (node.type !== "SimpleExpansion" && node.type !== "ParameterExpansion") return;
    if (!FOLDER.test(node.text) || withinCommand(above).some(({ type }) => UNSPLIT.includes(type))) return;
    // PowerShell would take a path after the closing quote for another argument.
    const path = /^[\w./-]*/.exec(line.slice(node.end))?.[0] ?? "";
    const isGlob = /^[*?[{]/.test(line.slice(node.end + path.length));
    offsets.push(node.pos, node.end + (isGlob ? 0 : path.length));
  });
  return isValid ? offsets : [];
}

export function withQuotedFolders(command: string): string {
  return quoteOffsets(command)
    .sort((a, b) => b - a)
    .reduce((line, offset) => `${line.slice(0, offset)}"${line.slice(offset)}`, command);
}

function inHook(hook: Hook): Hook {
  const { command, args, shell } = hook.handler;
  if (command === undefined || args || shell === "powershell") return hook;
  return { ...hook, handler: { ...hook.handler, command: withQuotedFolders(command) } };
}

export function withQuotedHooks(pkg: Package): Package {
  return mapHooks(pkg, (hooks) => hooks.map(inHook));
}
