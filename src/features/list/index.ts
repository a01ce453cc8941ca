import { type Outcome, settle } from "../../model/diagnostic.ts";
import type { Hook, Scoped } from "../../model/programs.ts";
import type { Skill } from "../../model/skill.ts";
import { chooseTargets } from "../../registry.ts";
import { isFor } from "../../resolve/scope.ts";
import { variantFor } from "../../resolve/target.ts";
import { unique } from "../../util/collections.ts";
import type { SourceOptions } from "../shared/find.ts";
import { openSource } from "../shared/open.ts";
import { applySeverities } from "../shared/severities.ts";
import { ledgerOf } from "./ledger.ts";
import type { ListedFile } from "./types.ts";

export interface ListOptions extends SourceOptions {
  /** Only what is built for one of these. */
  targets?: string[];
  /** Also say what a build does with each file. */
  files?: boolean;
}

export interface ListedSkill {
  id: string;
  name: string;
  description: string;
  kind: Skill["kind"];
  package: string;
  /** The targets that it is meant for. */
  providers: string[];
  /** From the source's root. */
  path: string;
}

export interface ListResult extends Outcome {
  root?: string;
  skills: ListedSkill[];
  agents: ListedSkill[];
  hooks: { package: string; event: string; matcher?: string }[];
  servers: { package: string; name: string }[];
  /** Only with the option `files`. */
  files?: ListedFile[];
}

/** As the source spells them. */
function eventOf({ native, ...neutral }: Hook): Pick<Hook, "event" | "matcher"> {
  const { event, matcher } = native ?? neutral;
  return { event, matcher };
}

/** Says what a source holds, and for which targets. */
export function list(options: ListOptions = {}): Promise<ListResult> {
  return settle<ListResult>({ skills: [], agents: [], hooks: [], servers: [] }, async () => {
    const loaded = await openSource(options);
    const { source, diagnostics } = loaded;
    const { packages } = source;
    const targets = chooseTargets(options, source.config).map(({ id }) => id);
    const describe = (skill: Skill): ListedSkill | [] => {
      const { id, name, description, kind, file } = skill;
      const providers = targets.filter((target) => variantFor(skill, target));
      const isShown = providers.length > 0 || (skill.enabled && !options.targets?.length);
      return isShown ? { id, name, description, kind, package: skill.package, providers, path: file } : [];
    };
    const isForTargets = (part: Scoped): boolean => targets.some((target) => isFor(part, target));
    return {
      ...applySeverities(source, diagnostics),
      root: source.root,
      skills: packages.flatMap((pkg) => pkg.skills.flatMap(describe)),
      agents: packages.flatMap((pkg) => pkg.agents.flatMap(describe)),
      hooks: packages.flatMap((pkg) =>
        pkg.hooks.filter(isForTargets).map((hook) => ({ package: pkg.name, ...eventOf(hook) })),
      ),
      servers: packages.flatMap((pkg) =>
        unique(pkg.servers.filter(isForTargets).map(({ name }) => name)).map((name) => ({ package: pkg.name, name })),
      ),
      ...(options.files && { files: await ledgerOf(loaded, targets) }),
    };
  });
}
