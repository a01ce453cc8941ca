import { mayBePassword } from "../files/secret-values.ts";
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
  /** Those among them that are withheld only because the program does not name them. */
  doubtful: string[];
}

/** `$NAME`, `%NAME%`, `process.env.NAME`, `os.environ["NAME"]` and their like. One of the groups is the name. */
const READS_VARIABLE =
  /\$(?:[Ee]nv:|\{#?)?(?!_?ENV\b)(\w+)|%(\w+)%|\b(?:environ|getenv|env|ENV)(?:(?:\.get|\.fetch)?[[(]\s*\\?["'](\w+)\\?["']|\.(?!get\b|fetch\b|var\b)(\w+))/g;
/** Any other way to the environment. With it, a program may read each variable whose name it holds. */
const READS_ENVIRONMENT = /env|\$\{!|\(\(|\b(eval|export|declare)\b/i;

/** The variables that a program's settings and its scripts may read. A name that is only searched for is none. */
function variablesReadBy(tree: SourceTree, folder: string, program: HookHandler | ServerConfig): Set<string> {
  const line = [program.command, ...(program.args ?? [])].join("\n");
  const scripts = scriptsFrom(tree, packageFilesIn(tree, folder, line));
  const text = [JSON.stringify(program), ...scripts.map(({ code }) => code)].join("\n");
  if (READS_ENVIRONMENT.test(text.replace(READS_VARIABLE, ""))) return new Set(text.match(/\w+/g));
  return new Set([...text.matchAll(READS_VARIABLE)].map((match) => match.slice(1).join("")));
}

function shareOf(inherited: InheritedVariable[], words: Set<string>): Share {
  const offered = inherited.filter(({ name, isClientSetting }) => !isClientSetting || words.has(name));
  const doubtful = offered.flatMap(({ name, value = "" }) => (!words.has(name) && mayBePassword(value) ? name : []));
  const given = offered.map(({ name, value }) => ({ name, value: doubtful.includes(name) ? undefined : value }));
  const withheld = given.flatMap(({ name, value }) => (value === undefined ? name : []));
  return {
    values: Object.fromEntries(given.flatMap(({ name, value }) => (value === undefined ? [] : [[name, value]]))),
    withheld,
    named: withheld.filter((name) => words.has(name)),
    doubtful,
  };
}

function unlessEmpty(table: Record<string, string>): Record<string, string> | undefined {
  return Object.keys(table).length > 0 ? table : undefined;
}

export function withInheritedVariables(tree: SourceTree, pkg: Package, diagnostics: Diagnostic[]): Package {
  const report = (what: string, file: string, names: string[], outcome = ""): void => {
    const message = `${what} ${names.join(" and ")}, whose value may be a secret and is not written.${outcome}`;
    const hint = "Set it before you start the client.";
    if (names.length > 0) diagnostics.push(diagnostic("secret-skipped", message, { file, hint }));
  };
  const ofPackage = pkg.native.flatMap(({ inherited = [] }) => inherited);
  const inHook = ({ inherited = ofPackage, ...hook }: Hook): Hook => {
    if (inherited.length === 0) return hook;
    const { values, named, doubtful } = shareOf(inherited, variablesReadBy(tree, pkg.folder, hook.handler));
    const required = mustHold(hook) ? named.filter((name) => hook.native?.env?.[name] === undefined) : [];
    const outcome = required.length > 0 ? " Wherever it is not set, the guard refuses the call." : "";
    report(`The ${hook.native?.event ?? hook.event} hook uses`, hook.file, named, outcome);
    report("A hook may use", hook.file, doubtful);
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
    const { values, withheld, named, doubtful } = shareOf(ofPackage, variablesReadBy(tree, pkg.folder, config));
    report(`The server ${server.name} uses`, server.file, named);
    report(`The server ${server.name} may use`, server.file, doubtful);
    const env = unlessEmpty({ ...values, ...config.env });
    return { ...server, config: { ...config, env }, variables: unique([...variables, ...withheld]) };
  });
  return { ...mapHooks(pkg, (hooks) => hooks.map(inHook)), servers };
}
