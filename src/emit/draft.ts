import { isExample, segmentsOf } from "../body/segments.ts";
import type { PlanRequest } from "../model/adapter.ts";
import type { Code } from "../model/catalogue.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import { FEATURES, type Feature, type SupportTable } from "../model/features.ts";
import type { NativeParts, Package } from "../model/package.ts";
import { type Exposure, emptyPlan, type Plan } from "../model/plan.ts";
import type { NativeFields } from "../model/programs.ts";
import type { Resource } from "../model/resource.ts";
import type { Skill } from "../model/skill.ts";
import type { Content } from "../util/content.ts";
import { child } from "../util/paths.ts";

/** The features of a skill that need no decision from an adapter, each with the field that shows it. */
function featuresOf(skill: Skill): [Feature, string][] {
  const uses: [Feature, string, unknown][] = [
    ["modelOnly", "userInvocable", skill.userInvocable === false],
    ["allowedTools", "allowedTools", skill.allowedTools?.length],
    ["model", skill.model ? "model" : "effort", (skill.model && skill.model !== "inherit") || skill.effort],
    ["paths", "paths", skill.paths?.length],
    ["orchestration", "orchestrationConfig", skill.orchestration],
    ["shell", "", segmentsOf(skill).some((segment) => segment.kind === "shell" && !isExample(segment))],
    ["includes", "", segmentsOf(skill).some(({ kind }) => kind === "include")],
  ];
  return uses.flatMap(([feature, field, isUsed]) => (isUsed ? [[feature, field]] : []));
}

/** A plan in the making, with the steps that every adapter takes. */
export class Draft {
  readonly plan: Plan = emptyPlan();
  readonly request: PlanRequest;
  readonly target: string;
  private readonly support: SupportTable;

  constructor(target: string, support: SupportTable, request: PlanRequest) {
    this.target = target;
    this.support = support;
    this.request = request;
  }

  file(path: string, content: Content, owner: string): void {
    this.plan.files.push({ path, content, owner });
  }

  copy(folder: string, resources: Resource[], owner: string): void {
    for (const copy of resources) this.plan.files.push({ path: child(folder, copy.path), copy, owner });
  }

  report(code: Code, message: string, details: Partial<Diagnostic> = {}): void {
    this.plan.diagnostics.push(diagnostic(code, message, { target: this.target, ...details }));
  }

  reportOn(skill: Skill, field: string, code: Code, message: string, details: Partial<Diagnostic> = {}): void {
    this.report(code, message, { file: skill.file, line: skill.lines[field], skill: skill.id, ...details });
  }

  /** Says what the support table says of a feature, unless that is native. */
  reportFeature(feature: Feature, place: Partial<Diagnostic>): void {
    const { level, note, isMinor } = this.support[feature];
    if (level === "native") return;
    this.report(level === "emulated" ? "emulated" : "not-supported", `${FEATURES[feature]}: ${note}`, {
      ...place,
      ...(isMinor && { severity: "info" }),
    });
  }

  reportFeatures(skill: Skill, except?: Feature): void {
    for (const [feature, field] of featuresOf(skill)) {
      if (feature !== except)
        this.reportFeature(feature, { file: skill.file, line: skill.lines[field], skill: skill.id });
    }
  }

  reportNative(
    { name, folder }: Package,
    { fields, hookFields, files, carried, noted = [] }: Omit<NativeParts, "format">,
  ): void {
    const names = new Set([
      ...Object.keys({ ...fields, ...hookFields }),
      ...files.map(({ path }) => path.split("/")[0] as string),
    ]);
    const parts = [...names].filter((name) => !carried?.includes(name));
    if (parts.length > 0)
      this.report("not-supported", `These keys and folders of ${name} cannot be carried here: ${parts.join(", ")}.`, {
        file: folder || undefined,
        hint: "Tell this client's users what they have to set up themselves.",
      });
    if (noted.length > 0)
      this.report("not-supported", `These keys list or show ${name}, and have no place here: ${noted.join(", ")}.`, {
        file: folder || undefined,
        severity: "info",
        hint: undefined,
      });
  }

  /** What a format says of an item beyond the model, if that format is this target's own. */
  ownFields({ native }: { native?: NativeFields }): Record<string, unknown> | undefined {
    return native?.format === this.target ? native.fields : undefined;
  }

  reportUncarried(agent: Skill): void {
    const keys = this.ownFields(agent) ? [] : (agent.native?.uncarried ?? []);
    if (keys[0]) this.reportOn(agent, keys[0], "not-supported", `A subagent has no ${keys.join(" or ")} here.`);
  }

  isWaived(skill: Skill): boolean {
    return (
      this.request.settings.unrestricted?.some((id) => id === skill.id || `${skill.package}-${id}` === skill.id) ??
      false
    );
  }

  /** For a restriction that the target cannot enforce. Says whether the user has chosen to build the item anyway. */
  waives(skill: Skill, field: string, reason: string): boolean {
    const isWaived = this.isWaived(skill);
    if (isWaived)
      this.reportOn(
        skill,
        field,
        "not-supported",
        `${reason} It is built without the restriction, as the config asks.`,
        { severity: "info" },
      );
    else
      this.reportOn(skill, field, "left-out", `${reason} ${skill.id} is left out.`, {
        hint: `To build it without the restriction, list ${skill.id} under providers.${this.target}.unrestricted in skillc.yaml.`,
      });
    return isWaived;
  }

  /** Records that a skill is in the output, under the name that the client knows it by. */
  expose(skill: Skill, exposure: Omit<Exposure, "skill">): void {
    this.plan.exposed.push({ skill, ...exposure });
  }
}
