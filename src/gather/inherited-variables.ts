import type { SourceTree } from "../files/tree.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import type { Package } from "../model/package.ts";
import {
  type Hook,
  type HookHandler,
  type InheritedVariable,
  mustHold,
  type Server,
  type ServerConfig,
} from "../model/programs.ts";
import { unique } from "../util/collections.ts";
import { mapHooks } from "../util/variants.ts";
import { packageFilesIn, scriptsFrom } from "./script-files.ts";

interface Share {
  /** The values that may be written. */
  values: Record<string, string>;
  /** The names of the others, and those among them that the program names. */
  withheld: string[];
  named: string[];
}

/** The words of a program's settings and of its scripts. Any of them may be the name of a variable. */
function wordsOf(tree: SourceTree, folder: string, program: HookHandler | ServerConfig): Set<string> {
  const line = [program.command, ...(program.args ?? [])].join("\n");
  const scripts = scriptsFrom(tree, packageFilesIn(tree, folder, line));
  return new Set([JSON.stringify(program), ...scripts.map(({ code }) => code)].join("\n").match(/\w+/g));
}

function shareOf(inherited: InheritedVariable[], words: Set<string>): Share {
  const given = inherited.filter(({ name, isClientSetting }) => !isClientSetting || words.has(name));
  const withheld = given.flatMap(({ name, value }) => (value === undefined ? name : []));
  return {
    values: Object.fromEntries(given.flatMap(({ name, value }) => (value === undefined ? [] : [[name, value]]))),
    withheld,
    named: withheld.filter((name) => words.has(name)),
  };
}

function unlessEmpty(table: Record<string, string>): Record<string, string> | undefined {
  return Object.keys(table).length > 0 ? table : undefined;
}

export function withInheritedVariables(tree: SourceTree, pkg: Package, diagnostics: Diagnostic[]): Package {
  const report = (what: string, file: string, names: string[], outcome = ""): void => {
    const message = `${what} uses ${names.join(" and ")}, whose value may be a secret and is not written.${outcome}`;
    const hint = "Set it before you start the client.";
    if (names.length > 0) diagnostics.push(diagnostic("secret-skipped", message, { file, hint }));
  };
  const ofPackage = pkg.native.flatMap(({ inherited = [] }) => inherited);
  const inHook = ({ inherited = ofPackage, ...hook }: Hook): Hook => {
    if (inherited.length === 0) return hook;
    const { values, named } = shareOf(inherited, wordsOf(tree, pkg.folder, hook.handler));
    const required = mustHold(hook) ? named.filter((name) => hook.native?.env?.[name] === undefined) : [];
    const outcome = required.length > 0 ? " Wherever it is not set, the guard refuses the call." : "";
    report(`The ${hook.native?.event ?? hook.event} hook`, hook.file, named, outcome);
    const variables = required.map((name) => ({ name, from: name, isRequired: true }));
    return {
      ...hook,
      env: unlessEmpty(values),
      needs: required.length > 0 ? { ...hook.needs, variables } : hook.needs,
    };
  };
  const servers = pkg.servers.map((server): Server => {
    const { config, variables = [] } = server;
    if (ofPackage.length === 0 || !config.command) return server;
    const { values, withheld, named } = shareOf(ofPackage, wordsOf(tree, pkg.folder, config));
    report(`The server ${server.name}`, server.file, named);
    const env = unlessEmpty({ ...values, ...config.env });
    return { ...server, config: { ...config, env }, variables: unique([...variables, ...withheld]) };
  });
  return { ...mapHooks(pkg, (hooks) => hooks.map(inHook)), servers };
}
