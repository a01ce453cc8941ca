// Codex's prompts and subagents, and the settings beside a skill, as a source.
import type { SourceSyntax } from "../../src/body/source-syntax.ts";
import type { Node } from "../../src/files/tree.ts";
import { attemptOptional, fail } from "../../src/model/diagnostic.ts";
import { WRITING_TOOLS } from "../../src/model/tools.ts";
import { parseFrontmatter } from "../../src/read/frontmatter.ts";
import type { ParsedFile, Reading } from "../../src/read/reader.ts";
import { parseTomlDocument } from "../../src/read/toml.ts";
import { parseYaml } from "../../src/read/yaml.ts";
import { defined, unique, valueAt } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";
import { EFFORTS, OPENAI_YAML } from "./tools.ts";

/** `$$` keeps what follows from being a placeholder. */
const PLACEHOLDER = /\$\$|\$[1-9]|\$[A-Z][A-Z0-9_]*/;

/** A prompt with a placeholder such as `$FILE` takes `FILE=value`. Its `$1` and `$ARGUMENTS` are then text. */
export const PROMPT_SYNTAX: SourceSyntax = {
  isNeutral: false,
  spellings: {},
  pattern: PLACEHOLDER,
  placeholder(source, span, { variables }) {
    const name = source.slice(span.start + 1, span.end);
    if (variables.includes(name)) return { ...span, segment: { kind: "variable", name } };
    if (variables.length > 0) return undefined;
    if (name === "ARGUMENTS") return { ...span, segment: { kind: "input" } };
    return /^\d$/.test(name)
      ? { ...span, segment: { kind: "argument", index: Number(name) - 1, isEmptyIfMissing: true } }
      : undefined;
  },
};

/** Only the user can call a prompt. Codex reads two keys of its header. */
export function parsePrompt(text: string, file: string): ParsedFile {
  const parsed = parseFrontmatter(text, file);
  const words = parsed.body.match(new RegExp(PLACEHOLDER, "g")) ?? [];
  const names = unique(words.map((word) => word.slice(1))).filter(
    (name) => /^[A-Z]/.test(name) && name !== "ARGUMENTS",
  );
  const data = defined({
    description: parsed.data.description,
    argumentHint: parsed.data["argument-hint"] ?? parsed.data.argument_hint,
    inputVariables: names.length > 0 ? names.map((name) => ({ name, required: true })) : undefined,
    disableModelInvocation: true,
  });
  return { ...parsed, data, native: { format: "codex", fields: { prompt: text } } };
}

/** `declared` is what config.toml says of the subagent. */
export function parseAgent(text: string, file: string, declared?: Record<string, unknown>): ParsedFile {
  const { table: own, ...rest } = parseTomlDocument(text, file, "developer_instructions");
  const table = { ...declared, ...own };
  const { name, description, model, model_reasoning_effort, sandbox_mode, web_search, ...others } = table;
  // No other client has a shell that can only read.
  const denied = [
    ...(sandbox_mode === "read-only" ? [...WRITING_TOOLS, "Bash"] : []),
    ...(web_search === "disabled" ? ["WebSearch"] : []),
  ];
  const effort = EFFORTS.find((level) => level === model_reasoning_effort);
  const uncarried = [...Object.keys(others), ...(model_reasoning_effort && !effort ? ["model_reasoning_effort"] : [])];
  return {
    ...rest,
    data: defined({ name, description, model, effort, disallowedTools: denied.length > 0 ? denied : undefined }),
    native: { format: "codex", fields: table, uncarried },
  };
}

/** A skill that Codex keeps from the model is kept from it in every client. */
export function fieldsBeside({ tree, diagnostics }: Reading, folder: Node): Record<string, unknown> | undefined {
  const node = tree.find(child(folder.path, OPENAI_YAML));
  if (!node || node.isFolder) return undefined;
  return attemptOptional(diagnostics, "Codex ignores such a file, so the model sees this skill.", () => {
    const parsed = parseYaml(tree.text(node));
    if ("problem" in parsed)
      fail("invalid-config", `The YAML does not parse. ${parsed.problem}.`, { file: node.path, line: parsed.line });
    return valueAt(parsed.value, ["policy", "allow_implicit_invocation"]) === false
      ? { disableModelInvocation: true }
      : undefined;
  });
}
