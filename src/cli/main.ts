import { cac } from "cac";
import { version } from "../../package.json";
import { explain, fail } from "../model/diagnostic.ts";
import { didYouMean } from "../util/wording.ts";
import { COMMANDS, GLOBAL_OPTIONS } from "./commands.ts";
import { Flags } from "./flags.ts";
import { finish } from "./report.ts";

/** cac turns a value such as 1.10 or 007 into a number. A NUL prefix, which no real argument can hold, keeps it a string. */
const MARK = "\0";

function marked(word: string): string {
  const [, flag = "", value = ""] = /^(--[\w-]+=)?(.*)$/s.exec(word) ?? [];
  return Number.isNaN(Number(value)) ? word : flag + MARK + value;
}

/**
 * Rewrites an option for cac, which does not merge the values of a short and a long form, and lets a hyphenated switch
 * such as --dry-run consume the next argument.
 */
function spelledOut(word: string): string {
  const flag = COMMANDS.flatMap(({ options }) => options).find(
    ([spelling]) => spelling === word || spelling.startsWith(`${word}, `),
  )?.[0];
  if (flag === undefined) return marked(word);
  return flag === word ? word.replace(/^--\w+-\w+$/, "$&=true") : (flag.split(" ")[1] as string);
}

/** The `--name=value` arguments that are a skill's variables and not options, for a command that calls a skill. */
function variablesIn(words: string[]): string[] {
  const command = COMMANDS.find(({ usage }) =>
    usage.startsWith(`${words.find((word) => !word.startsWith("-"))} <skill>`),
  );
  const isOption = (name: string): boolean =>
    [...(command?.options ?? []), ...GLOBAL_OPTIONS].some(([flag]) => flag.split(" ").includes(name));
  return command ? words.filter((word) => /^--[^\s=]+=/.test(word) && !isOption(word.slice(0, word.indexOf("=")))) : [];
}

function unmarked<T>(value: T): T {
  return JSON.parse(JSON.stringify(value), (_, inner) => (typeof inner === "string" ? inner.replace(MARK, "") : inner));
}

async function dispatch(args: string[]): Promise<number> {
  const cli = cac("skillc");
  for (const [flag, description] of GLOBAL_OPTIONS) cli.option(flag, description);
  for (const { usage, description, options } of COMMANDS) {
    const command = cli.command(usage, description);
    for (const [flag, help] of options) command.option(flag, help);
  }
  cli.help();
  cli.option("-v", "Show the version of skillc");
  if (args.length === 1 && (args[0] === "-v" || args[0] === "--version")) {
    process.stdout.write(`${version}\n`);
    return 0;
  }
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const variables = variablesIn(args.slice(0, end));
  const own = args
    .slice(0, end)
    .filter((word) => !variables.includes(word))
    .map(spelledOut);
  const parsed = cli.parse(["", "", ...(args.length === 0 ? ["--help"] : own)], { run: false });
  if (parsed.options.help) return args.length === 0 ? 2 : 0;

  const words = unmarked([...parsed.args]);
  const { matchedCommand } = cli;
  const names = cli.commands.map(({ name }) => name);
  if (!matchedCommand)
    fail("invalid-option", `There is no command "${words[0] ?? ""}".${didYouMean(words[0] ?? "", names)}`);
  const known = [...matchedCommand.options, ...cli.globalCommand.options].flatMap(
    ({ rawName }) => /--[\w-]+/.exec(rawName) ?? [],
  );
  try {
    matchedCommand.checkUnknownOptions();
    matchedCommand.checkOptionValue();
    matchedCommand.checkRequiredArgs();
    matchedCommand.checkUnusedArgs();
  } catch (error) {
    const { message } = error as Error;
    fail(
      "invalid-option",
      `${message.replaceAll(MARK, "")}.${didYouMean(/^Unknown option `(.*)`/.exec(message)?.[1] ?? "", known)}`,
    );
  }
  const run = await (COMMANDS[names.indexOf(matchedCommand.name)] as (typeof COMMANDS)[number]).load();
  return run(new Flags(words, args.slice(end + 1), { ...unmarked(parsed.options), variables }));
}

/** Returns the exit status: 0 for success, 1 for errors, 2 for wrong usage. */
export async function main(args: string[]): Promise<number> {
  try {
    return await dispatch(args);
  } catch (error) {
    const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
    return finish({ ok: false, diagnostics: explain(error) }, new Flags([], [], { json: own.includes("--json") }));
  }
}
