// From one document to one skill.

import { type BodyContext, parseBody } from "../body/parse.ts";
import { type Diagnostic, fail, type Position } from "../model/diagnostic.ts";
import type { Fields } from "../model/schemas.ts";
import type { Segment } from "../model/segment.ts";
import type { Skill } from "../model/skill.ts";
import { flattenHooks } from "../read/components.ts";
import type { Document } from "../read/documents.ts";
import { parseFrontmatter } from "../read/frontmatter.ts";
import type { DefaultReader } from "../read/reader.ts";
import { defined, unique } from "../util/collections.ts";
import { below, parentOf } from "../util/paths.ts";
import { cleanText } from "../util/text.ts";
import { type SortedFields, sortFields } from "./fields.ts";
import { describe, nameSkill } from "./names.ts";
import { inSkillFolder, normalizeHook } from "./programs.ts";
import type { ProviderNames } from "./providers.ts";
import { normalizeSteps } from "./steps.ts";

export interface SkillContext {
  package: string;
  /** The package's folder. */
  home: string;
  providerNames: ProviderNames;
  defaultReader: DefaultReader;
  /** The providers that can run a step of an orchestration. */
  runnable: string[];
}

type Names = Pick<Skill, "id" | "name" | "slash" | "written">;

function typeOf(fields: Fields, document: Document): Skill["type"] {
  const type = fields.type?.trim().toLowerCase();
  if (type === "native" || document.readyMadeFor) return "native";
  if (type === "orchestration" || (!type && fields.orchestrationConfig)) return "orchestration";
  return fields.nativeConfig && !document.body && !fields.promptTemplate ? "native" : "prompt";
}

function compose(
  document: Document,
  { fields, extras, lines }: SortedFields,
  names: Names,
  context: SkillContext,
  diagnostics: Diagnostic[],
): Skill {
  const {
    name,
    description,
    slashCommand,
    type: _,
    compatibleProviders,
    enabled,
    hooks,
    providers: __,
    ...rest
  } = fields;
  const { systemPromptAddition, promptTemplate, nativeConfig, orchestrationConfig, ...traits } = rest;
  const { kind, folder } = document;
  const file = document.file.path;
  const at = (field: string): Position => ({ file, line: lines[field] ?? 1, skill: names.id });
  const type = typeOf(fields, document);
  const written = cleanText(promptTemplate ?? document.body).trimEnd();
  const bodyContext = (place: Position): BodyContext => ({
    place,
    syntax: document.format?.syntax ?? context.defaultReader.syntax,
    base: parentOf(file),
    takesInput: kind !== "agent",
    takesPositions: kind === "command" || Boolean(traits.arguments?.length),
    arguments: traits.arguments ?? [],
    variables: traits.inputVariables?.map((variable) => variable.name) ?? [],
    providerNames: context.providerNames,
  });

  const listed = unique(
    compatibleProviders?.map((provider) =>
      context.providerNames(provider, "compatibleProviders", at("compatibleProviders")),
    ) ?? [],
  );
  let providers = listed.length === 0 || listed.includes("all") ? undefined : listed;
  if (document.onlyFor) providers = [document.onlyFor];
  let body: Segment[];
  if (type === "native") {
    const only =
      document.readyMadeFor ??
      (nativeConfig && context.providerNames(nativeConfig.providerId, "nativeConfig", at("nativeConfig")));
    providers = only ? [only] : providers;
    if (providers?.length !== 1)
      fail("invalid-field", "A native skill needs a nativeConfig with its providerId and rawContent.", at("type"));
    body = [{ kind: "raw", text: nativeConfig?.rawContent ?? written }];
  } else {
    const lead = systemPromptAddition?.trim()
      ? parseBody(`${cleanText(systemPromptAddition).trim()}\n\n`, bodyContext(at("systemPromptAddition")))
      : [];
    const place = promptTemplate === undefined ? { ...at(""), line: document.bodyLine } : at("promptTemplate");
    body = [...lead, ...parseBody(written, bodyContext(place))];
  }
  if (type === "orchestration" && !orchestrationConfig)
    fail("invalid-field", "An orchestration needs an orchestrationConfig with its steps.", at("type"));
  if (body.length === 0 && !description && type === "prompt")
    fail("invalid-body", "There is neither a description nor a body.", at(""));

  return {
    ...traits,
    // On a subagent, an author who lists allowed tools means that it has no others.
    tools: traits.tools ?? (kind === "agent" ? traits.allowedTools : undefined),
    allowedTools: kind === "agent" ? undefined : traits.allowedTools?.map(context.defaultReader.withPlaceholders),
    ...names,
    kind,
    type,
    description: describe(
      { kind, name: names.name },
      fields,
      nativeConfig && type === "native" ? nativeConfig.rawContent : written,
      at("description"),
      diagnostics,
    ),
    whenToUse: description?.trim() ? traits.whenToUse : undefined,
    package: context.package,
    providers,
    enabled: enabled ?? true,
    body,
    orchestration:
      type === "orchestration" && orchestrationConfig
        ? normalizeSteps(orchestrationConfig, bodyContext(at("orchestrationConfig")), context.runnable)
        : undefined,
    hooks: hooks
      ? flattenHooks(hooks, file, context.defaultReader.withPlaceholders).map((hook) =>
          normalizeHook(inSkillFolder(hook, below(context.home, parentOf(file)), document.resources)),
        )
      : [],
    extras,
    native: document.native,
    variants: {},
    overrides: [],
    resources: document.resources,
    reached: [],
    file,
    folder: folder?.path,
    lines,
  };
}

function merge(base: SortedFields, over: SortedFields): SortedFields {
  return {
    fields: { ...base.fields, ...over.fields },
    extras: { ...base.extras, ...over.extras },
    lines: { ...base.lines, ...over.lines },
  };
}

/** Raw content may be a whole SKILL.md. Its header then joins ours, so that the output has one. */
function withNativeHeader(sorted: SortedFields, file: string): SortedFields {
  const { nativeConfig } = sorted.fields;
  if (!nativeConfig || !/^\s*---\s*\n/.test(nativeConfig.rawContent)) return sorted;
  const { data, body } = parseFrontmatter(cleanText(nativeConfig.rawContent), file);
  const merged = merge(
    sorted,
    sortFields(data, file, () => sorted.lines.nativeConfig ?? 1),
  );
  return { ...merged, fields: { ...merged.fields, nativeConfig: { ...nativeConfig, rawContent: body } } };
}

export function normalizeSkill(document: Document, context: SkillContext, diagnostics: Diagnostic[]): Skill {
  const file = document.file.path;
  const given = sortFields(document.data, file, (key) => document.lines[key] ?? 1);
  const isNative = typeOf(given.fields, document) === "native";
  const sorted = isNative ? withNativeHeader(given, file) : given;
  const { fields, lines } = sorted;
  const names = nameSkill(
    document,
    { ...fields, ...defined({ name: given.fields.name }) },
    { file, line: lines.name ?? 1 },
    diagnostics,
  );
  const skill = compose(document, sorted, names, context, diagnostics);

  if (fields.nativeConfig && !isNative) {
    const native = withNativeHeader({ ...sorted, fields: { ...fields, type: "native" } }, file);
    const variant = compose(document, native, names, context, []);
    skill.variants[variant.providers?.[0] as string] = { ...variant, providers: skill.providers };
  }
  for (const [key, data] of Object.entries(fields.providers ?? {})) {
    const place = { file, line: lines.providers ?? 1 };
    const provider = context.providerNames(key, "providers", place);
    const over = sortFields(data, file, () => place.line);
    const merged = merge(sorted, over);
    // An override can change what is shown and typed. The id stays, so that links and selections hold.
    const renamed = { ...nameSkill(document, merged.fields, place, []), id: names.id };
    skill.variants[provider] ??= {
      ...compose(document, merged, renamed, context, []),
      overrides: Object.keys(over.fields),
    };
  }
  return skill;
}
