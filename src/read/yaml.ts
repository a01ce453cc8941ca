import { LIMITS } from "../model/limits.ts";
import { isRecord } from "../util/collections.ts";
import { yaml } from "../util/lazy-yaml.ts";
import { lineAt } from "../util/text.ts";

export type ParsedYaml =
  { value: unknown; lines: Record<string, number> } | { problem: string; line: number; isLimit?: boolean };

function isTooDeep(value: unknown, depth = 0): boolean {
  if (!isRecord(value) && !Array.isArray(value)) return false;
  return depth > LIMITS.depth || Object.values(value).some((entry) => isTooDeep(entry, depth + 1));
}

/** Parses YAML. A number that would print differently, such as 1.10 or 007, stays the text that was typed. */
export function parseYaml(text: string): ParsedYaml {
  const { isMap, isScalar, parseDocument, visit } = yaml();
  const tooDeep = { problem: `It is nested more than ${LIMITS.depth} deep`, line: 1, isLimit: true };
  try {
    const document = parseDocument(text, { prettyErrors: false, merge: true, logLevel: "silent" });
    const [error] = document.errors;
    if (error?.code === "RESOURCE_EXHAUSTION") return tooDeep;
    if (error) return { problem: error.message, line: lineAt(text, Math.min(error.pos[0], text.trimEnd().length)) };
    visit(document, {
      Scalar(_, node) {
        if (typeof node.value === "number" && String(node.value) !== node.source) node.value = node.source;
      },
    });
    const value: unknown = document.toJS({ maxAliasCount: LIMITS.yamlAliases });
    if (isTooDeep(value)) return tooDeep;
    const keys = isMap(document.contents)
      ? document.contents.items.flatMap(({ key }) => (isScalar(key) ? key : []))
      : [];
    return {
      value,
      lines: Object.fromEntries(keys.map((key) => [String(key.value), lineAt(text, key.range?.[0] ?? 0)])),
    };
  } catch (error) {
    if (error instanceof RangeError) return tooDeep;
    const { message } = error as Error;
    if (!message.startsWith("Excessive alias")) return { problem: message, line: 1 };
    return { problem: `It expands more than ${LIMITS.yamlAliases} aliases`, line: 1, isLimit: true };
  }
}
