import type { Node } from "../../files/tree.ts";
import type { TargetOptions } from "../../model/adapter.ts";
import type { Env } from "../../model/client.ts";
import { type Diagnostic, fail, type Outcome, probe, settle, withoutRepeats } from "../../model/diagnostic.ts";
import type { Risk } from "../../model/tools.ts";
import { type Loaded, load, planFor } from "../../pipeline.ts";
import { chooseTargets } from "../../registry.ts";
import { userOf } from "../../util/user.ts";
import { shorten } from "../../util/wording.ts";
import { withoutCollisions } from "../../write/changes.ts";
import { findSource, type SourceOptions } from "../shared/find.ts";
import { applySeverities } from "../shared/severities.ts";
import { BODY_RULES } from "./body.ts";
import { costOf, type TargetCost } from "./cost.ts";
import { checkDescriptions } from "./descriptions.ts";
import { checkFiles, documentsOf } from "./files.ts";
import { checkStart, fixFile } from "./fix.ts";
import { HEADER_RULES, toolsByRisk } from "./header.ts";
import { unusedReferences } from "./references.ts";
import { missingScripts } from "./scripts.ts";
import { withoutSecrets } from "./secrets.ts";

export interface CheckOptions extends SourceOptions, TargetOptions {
  strict?: boolean;
  /** First make the safe repairs: quoting, byte-order marks and leading blank lines. */
  fix?: boolean;
}

export interface CheckResult extends Outcome {
  root?: string;
  costs: TargetCost[];
  /** The skills that pre-approve tools. */
  tools: ({ id: string; package: string } & Record<Risk, string[]>)[];
  /** The files that `fix` changed. */
  fixed: string[];
}

const RULES = [...HEADER_RULES, ...BODY_RULES, missingScripts, unusedReferences];

function lint(loaded: Loaded, env: Env): Diagnostic[] {
  const { source, tree } = loaded;
  const found = source.packages.flatMap((pkg) =>
    [...pkg.skills, ...pkg.agents]
      .filter(({ enabled }) => enabled)
      .flatMap((skill) => {
        const subject = { skill, text: tree.text(tree.find(skill.file) as Node), pkg, tree };
        return RULES.flatMap((rule) => rule(subject));
      }),
  );
  const descriptions = checkDescriptions(source.packages.flatMap((pkg) => pkg.skills).filter(({ enabled }) => enabled));
  return [...found, ...checkFiles(loaded, env), ...documentsOf(loaded).flatMap(checkStart), ...descriptions];
}

function withExcerpts(diagnostics: Diagnostic[], { tree }: Loaded): Diagnostic[] {
  const rows = new Map<string, string[] | undefined>();
  return diagnostics.map((found) => {
    const { file, word, code } = found;
    const node = file && (found.line || word) && code !== "secret" ? tree.find(file) : undefined;
    if (!node || node.isFolder) return found;
    if (!rows.has(node.path))
      rows.set(
        node.path,
        probe(() => tree.text(node).split("\n")),
      );
    const lines = rows.get(node.path) ?? [];
    const line = found.line ?? lines.findIndex((text) => text.includes(word ?? "")) + 1;
    const row = lines[line - 1];
    return row && row !== "---" ? { ...found, line, excerpt: shorten(withoutSecrets(row.slice(0, 1000)), 160) } : found;
  });
}

/** Returns a build's diagnostics, the lint findings and the context cost of each target. It writes no output. */
export function check(options: CheckOptions = {}): Promise<CheckResult> {
  return settle<CheckResult>({ costs: [], tools: [], fixed: [] }, async () => {
    const location = await findSource(options);
    if (options.fix && location.pin) fail("invalid-option", "--fix needs a source that is a local folder.");
    let loaded = await load(location);
    const fixed = options.fix
      ? documentsOf(loaded)
          .filter(fixFile)
          .map(({ path }) => path)
      : [];
    if (fixed.length > 0) loaded = await load(location);

    const { source } = loaded;
    const diagnostics = [...loaded.diagnostics, ...lint(loaded, userOf(options).env)];
    const costs: TargetCost[] = [];
    for (const adapter of chooseTargets(options, source.config)) {
      const plan = await planFor(source, adapter, { layout: "build" }, options);
      const { cost, diagnostics: overflow } = costOf(source, await adapter.target(), plan);
      withoutCollisions(plan.files, diagnostics);
      for (const found of [...plan.diagnostics, ...overflow]) diagnostics.push(found);
      costs.push(cost);
    }
    const tools = source.packages
      .flatMap((pkg) => pkg.skills)
      .filter(({ allowedTools }) => allowedTools?.length)
      .map((skill) => ({ id: skill.id, package: skill.package, ...toolsByRisk(skill) }));
    const reported = applySeverities(source, withoutRepeats(diagnostics), options.strict);
    return {
      ok: reported.ok,
      diagnostics: withExcerpts(reported.diagnostics, loaded),
      root: source.root,
      costs,
      tools,
      fixed,
    };
  });
}
