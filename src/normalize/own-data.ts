// A header key may have one of our names, and a value that is not of our type. Clients load such a skill, so the value
// is its author's own data. Only a restriction has to be understood.
import type { ZodMiniType } from "zod/mini";
import { type Diagnostic, diagnostic, SkillcError } from "../model/diagnostic.ts";
import { foldKey, parseWith } from "../model/forms.ts";
import { FIELDS, type FieldName, fieldOf } from "../model/schemas.ts";
import type { Skill } from "../model/skill.ts";
import { mayGuard } from "../read/components.ts";
import type { Document } from "../read/documents.ts";
import { isRecord, mapValues } from "../util/collections.ts";
import { isBlank } from "./fields.ts";
import { normalizeSkill, type SkillContext } from "./skill.ts";

/** Nobody writes these keys but for skillc, so a wrong value is a mistake. */
const OWN_KEYS = new Set(
  ["slashCommand", "inputVariables", "systemPromptAddition", "promptTemplate", "requiredMcps"]
    .concat("nativeConfig", "orchestrationConfig", "skillcIgnore", "skillcVocabulary")
    .map(foldKey),
);
/** These change nothing that a client does. */
const LABELS: FieldName[] = ["type", "category", "tags", "version", "license", "compatibility", "metadata"];
/** The stricter value of each flag. */
const STRICTEST: Partial<Record<FieldName, boolean>> = { disableModelInvocation: true, userInvocable: false };

/** Whether a value that cannot be read may be meant to take something away. */
function mayRestrict(name: FieldName, value: unknown, { kind, data }: Document): boolean {
  const inner = isRecord(value) ? Object.values(value) : [];
  switch (name) {
    case "disallowedTools":
    case "compatibleProviders":
    case "enabled":
      return true;
    case "tools":
    case "allowedTools":
    case "permissionMode":
      return kind === "agent";
    case "agent":
      return data.context === "fork";
    case "providers":
      return inner.some(isRecord);
    case "hooks":
      // A client would run the well-formed ones among them, unseen by skillc.
      return mayGuard(value) || inner.some((groups) => Array.isArray(groups) && groups.some(isRecord));
    default:
      return false;
  }
}

/** A list or a mapping as the text that its author saw. */
function asText(value: unknown): string {
  if (Array.isArray(value)) return value.map(asText).join(" ");
  return isRecord(value)
    ? Object.entries(value)
        .map(([key, inner]) => (inner === null ? key : `${key}: ${asText(inner)}`))
        .join(" ")
    : String(value);
}

interface SplitHeader {
  /** With only the values that are of our types, or that have to be refused. */
  document: Document;
  extras: Skill["extras"];
  /** Own data that a client's validator would refuse under its key. */
  metadata: Record<string, unknown>;
}

function splitOwnData(document: Document, diagnostics: Diagnostic[]): SplitHeader {
  const data = { ...document.data };
  const split: SplitHeader = { document: { ...document, data }, extras: {}, metadata: {} };
  for (const [key, value] of Object.entries(document.data)) {
    const name = fieldOf(key);
    if (!name || isBlank(name, value) || OWN_KEYS.has(foldKey(key))) continue;
    const parsed = parseWith(FIELDS[name] as ZodMiniType, value, [key]);
    if ("value" in parsed || mayRestrict(name, value, document)) continue;
    let outcome = "It is kept as the author's own data.";
    delete data[key];
    if (name in STRICTEST) {
      data[key] = STRICTEST[name];
      outcome = `It is taken as ${STRICTEST[name]}, which is stricter.`;
    } else if (name === "name" || name === "description" || name === "whenToUse") {
      data[key] = asText(value);
      outcome = "It is taken as text.";
    } else if (name === "allowedTools") outcome = "No tool is pre-approved.";
    else if (name === "metadata" || name === "license") split.metadata[key] = value;
    else split.extras[key] = value;
    diagnostics.push(
      diagnostic("invalid-field", `${parsed.problem} ${outcome}`, {
        file: document.file.path,
        line: document.lines[key],
        severity: LABELS.includes(name) ? "info" : "warning",
      }),
    );
  }
  return split;
}

function withOwnData(skill: Skill, split: SplitHeader): Skill {
  const { extras, metadata } = split;
  if (Object.keys({ ...extras, ...metadata }).length === 0) return skill;
  const kept = Object.entries(extras).filter(([key]) => !skill.overrides.includes(fieldOf(key) ?? key));
  return {
    ...skill,
    extras: { ...Object.fromEntries(kept), ...skill.extras },
    metadata: Object.keys(metadata).length > 0 ? { ...metadata, ...skill.metadata } : skill.metadata,
    variants: mapValues(skill.variants, (variant) => withOwnData(variant, split)),
  };
}

/** Normalizes a document. Its header is searched for own data only if it is refused as it stands, which is rare. */
export function normalizeWithOwnData(document: Document, context: SkillContext, diagnostics: Diagnostic[]): Skill {
  const found: Diagnostic[] = [];
  try {
    const skill = normalizeSkill(document, context, found);
    diagnostics.push(...found);
    return skill;
  } catch (error) {
    if (!(error instanceof SkillcError)) throw error;
    const split = splitOwnData(document, diagnostics);
    return withOwnData(normalizeSkill(split.document, context, diagnostics), split);
  }
}
