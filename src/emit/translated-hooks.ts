// Hooks whose scripts speak another client's protocol than this target's. Each runs behind that client's translator.
import { PACKAGE_DIR } from "../body/commands.ts";
import type { TranslatedHook } from "../bridge/translator.ts";
import type { HookProgram } from "../bridge/types.ts";
import type { Package } from "../model/package.ts";
import { type Hook, type NativeHook, PERMISSION_RULES, type PermissionRule } from "../model/programs.ts";
import type { Resource } from "../model/resource.ts";
import { mapValues, uniqueBy } from "../util/collections.ts";
import { generatedFile } from "../util/generated.ts";
import { sha256 } from "../util/hash.ts";
import type { Draft } from "./draft.ts";
import { HOOKS_FOLDER, hookProgram } from "./hooks.ts";
import { printJson } from "./print.ts";
import type { Target } from "./target.ts";
import { withVariables } from "./variables.ts";

/** Loads the script that runs a format's hooks in other clients. */
export type HookTranslators = (format: string) => Promise<string | undefined>;

/** The translator times the script itself, so whoever runs it has to wait this many seconds longer. */
const MARGIN = 5;

/** Says why a hook has no place here. Returns false where the package cannot do without it. */
function reportUnmatched(draft: Draft, pkg: Package, { file }: Hook, { event, unmatched }: NativeHook): boolean {
  const problem = `There is no event like ${event} here`;
  if (unmatched !== "restriction" || draft.request.settings.unrestricted?.includes(pkg.name)) {
    const hint = "If it is a guard, tell this client's users where it does not protect them.";
    draft.report("not-supported", `${problem}, so this hook is left out.`, { file, hook: event, hint });
    return true;
  }
  draft.report("left-out", `${problem}, and this hook limits the model's tools. So ${pkg.name} is left out.`, {
    file,
    hook: event,
    hint: `To build it without the hook, list ${pkg.name} under providers.${draft.target}.unrestricted in skillc.yaml.`,
  });
  return false;
}

function translated(pkg: Package, hook: Hook, native: NativeHook): { hook: Hook; description: Resource } {
  const { event, matcher, format, rules, env } = native;
  const script = rules ? undefined : hookProgram(hook);
  const variables = { ...hook.env, ...mapValues(env ?? {}, withVariables) };
  const program = script && ({ ...script, shell: "system", env: variables } as HookProgram);
  const content = printJson({ package: pkg.name, event, matcher, program, rules } satisfies TranslatedHook);
  const key = `${event}-${sha256(content).slice(0, 12)}`;
  const permissionRules = format === PERMISSION_RULES ? (rules as PermissionRule[]) : undefined;
  const handler = {
    type: "command",
    command: withVariables(`node "${PACKAGE_DIR}/${HOOKS_FOLDER}/${format}.cjs" ${key}`),
    timeout: program && program.timeout + MARGIN,
    onFailure: hook.event === "PreToolUse" ? ("block" as const) : hook.handler.onFailure,
    async: hook.handler.async,
  };
  return {
    hook: {
      ...hook,
      handler,
      native: undefined,
      env: undefined,
      needs: undefined,
      translatedFrom: format,
      permissionRules,
    },
    description: generatedFile(`${HOOKS_FOLDER}/${key}.json`, content),
  };
}

async function scriptOf({ format, unmatched }: NativeHook, translators: HookTranslators): Promise<string | undefined> {
  if (format === PERMISSION_RULES) return (await import("../bridge/permission-rules.ts?bundle")).default;
  return unmatched ? undefined : translators(format);
}

/** Undefined if the package is left out. */
export async function withTranslatedHooks(
  draft: Draft,
  target: Target,
  pkg: Package,
  translators: HookTranslators,
): Promise<Package | undefined> {
  if (!pkg.hooks.some(({ native }) => native)) return pkg;
  const hooks: Hook[] = [];
  const added: Resource[] = [];
  for (const hook of pkg.hooks) {
    const { native, file } = hook;
    const isOwn = native?.format === target.id;
    if (isOwn && target.replacesHook?.(hook, draft.request.layout)) continue;
    // A target that runs no hooks reports them all alike, unless one is a restriction.
    if (!native || (isOwn && !native.rules) || (!target.bridgeScript && native.unmatched !== "restriction")) {
      hooks.push(hook);
      continue;
    }
    const script = await scriptOf(native, translators);
    if (script === undefined) {
      if (reportUnmatched(draft, pkg, hook, native)) continue;
      return undefined;
    }
    const result = translated(pkg, hook, native);
    hooks.push(result.hook);
    added.push(result.description, generatedFile(`${HOOKS_FOLDER}/${native.format}.cjs`, script));
    const place = { file, hook: native.event, hint: undefined };
    const what = native.rules
      ? "A hook enforces these rules, so the model still sees the tools"
      : `This ${native.event} hook runs as a ${hook.event} hook, behind a translator`;
    draft.report("emulated", `${what}. It needs \`node\`.`, place);
    for (const difference of native.differences ?? [])
      draft.report("not-supported", `Here, this ${native.event} hook ${difference}.`, place);
  }
  return { ...pkg, hooks, files: uniqueBy([...pkg.files, ...added], ({ path }) => path) };
}
