// A package's always-on text.

import { PACKAGE_DIR } from "../body/commands.ts";
import { printBody, type Syntax } from "../body/print.ts";
import { asciiJson } from "../bridge/ascii.ts";
import orderScript from "../bridge/in-order.ts?bundle";
import type { Instructions, Package } from "../model/package.ts";
import { BLOCK_MARKER } from "../model/plan.ts";
import type { Hook } from "../model/programs.ts";
import type { Resource } from "../model/resource.ts";
import { uniqueBy } from "../util/collections.ts";
import { generatedFile } from "../util/generated.ts";
import { count } from "../util/wording.ts";
import type { Draft } from "./draft.ts";
import { HOOKS_FOLDER } from "./hooks.ts";
import { withVariables } from "./variables.ts";

/** A client stores a hook's longer text in a file, and shows the model only its start. */
const MOST_PER_HOOK = 9000;
const ORDER_SCRIPT = `${HOOKS_FOLDER}/in-order.cjs`;

/** All the texts as one. `packageFolder` is a phrase for the folder that holds `filesOf` them. */
export function printInstructions(all: Instructions[], packageFolder: string, syntax?: Partial<Syntax>): string {
  const folder = { phrase: packageFolder };
  return all.map((text) => printBody(text, { ...syntax, skillDir: folder, packageDir: folder }).trim()).join("\n\n");
}

export function filesOf(all: Instructions[]): Resource[] {
  return uniqueBy(
    all.flatMap(({ reached }) => reached),
    ({ path }) => path,
  );
}

/** Adds a paragraph to skillc's block in a file of the user's. A line that would end the block is indented. */
export function addToBlock(draft: Draft, path: string, text: string, owner: string): void {
  const value = text.replace(BLOCK_MARKER, " $&").replace(/^(<{7}|={7}|>{7})(?= |$)/gm, " $&");
  draft.plan.entries.push({ kind: "text", path, value, owner });
}

/** Cuts at line ends, and inside a line only if that is too long by itself. */
function partsOf(text: string): string[] {
  const parts = [""];
  for (const line of text.match(new RegExp(`[^\\n]{1,${MOST_PER_HOOK / 2}}\\n?|\\n`, "gu")) ?? []) {
    if ((parts.at(-1) as string).length + line.length > MOST_PER_HOOK) parts.push("");
    parts[parts.length - 1] += line;
  }
  return parts;
}

/** The command that prints one of the parts in its turn. Without Node, the part still reaches the model. */
function partCommand({ path }: Resource, index: number, { length }: Resource[]): string {
  const print = `cat "${PACKAGE_DIR}/${path}"`;
  if (length === 1) return print;
  // Windows PowerShell has no `||`. It starts a comment at a `#` after a quote, and sh does not.
  return `node "${PACKAGE_DIR}/${ORDER_SCRIPT}" ${length} ${index + 1} "${PACKAGE_DIR}/${path}"# || ${print}`;
}

/** For an output that can hold no such text: hooks print it as each session starts. */
export function withInstructionHooks(draft: Draft, pkg: Package): Package {
  const [first] = pkg.instructions;
  if (!first) return pkg;
  const { file } = first;
  const phrase = `the folder of the package ${pkg.name}`;
  const text = printInstructions(pkg.instructions, `${phrase}, which another note names`);
  const parts = partsOf(text);
  const files = parts.map((part, index) => {
    const heading = `Instructions of ${pkg.name}${parts.length > 1 ? `, part ${index + 1} of ${parts.length}` : ""}:`;
    const answer = {
      hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: `${heading}\n\n${part}` },
    };
    return generatedFile(`${HOOKS_FOLDER}/instructions-${index + 1}.json`, `${asciiJson(answer)}\n`);
  });
  const commands = [
    ...files.map(partCommand),
    ...(text.includes("<package_dir>") ? [`echo "This is ${phrase}: ${PACKAGE_DIR}"`] : []),
  ];
  // A resumed conversation holds the text already.
  const hooks = commands.map(
    (command): Hook => ({
      event: "SessionStart",
      matcher: "startup|clear|compact",
      handler: { type: "command", command: withVariables(command) },
      file,
      sendsInstructions: true,
    }),
  );
  draft.report("emulated", "A SessionStart hook hands these instructions to the model. A subagent does not get them.", {
    file,
    hint: undefined,
  });
  if (parts.length > 1)
    draft.report(
      "emulated",
      `The text is too long for one hook. Its ${parts.length} numbered parts need \`node\` to keep their order.`,
      { file, hint: `Shorten it to ${count(MOST_PER_HOOK, "character")}.` },
    );
  const added = parts.length > 1 ? [...files, generatedFile(ORDER_SCRIPT, orderScript)] : files;
  return {
    ...pkg,
    instructions: [],
    hooks: [...pkg.hooks, ...hooks],
    files: uniqueBy([...pkg.files, ...filesOf(pkg.instructions), ...added], ({ path }) => path),
  };
}
