import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Code } from "../model/catalogue.ts";
import { fail } from "../model/diagnostic.ts";
import { LIMITS } from "../model/limits.ts";
import { lineAt } from "../util/text.ts";

export type { Node as JsonNode };

function depthOf(node: Node): number {
  return (
    (node.type === "property" ? 0 : 1) +
    (node.children ?? []).reduce((deepest, entry) => Math.max(deepest, depthOf(entry)), 0)
  );
}

/** Parses JSON that may hold comments and trailing commas, keeping each value's place. */
export function parseJsonTree(text: string, file: string, code: Code = "invalid-json"): Node {
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  let depth = Number.POSITIVE_INFINITY;
  try {
    // A space in place of the byte-order mark keeps the offsets right.
    tree = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
    depth = tree ? depthOf(tree) : 0;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  if (depth > LIMITS.depth) fail("limit-exceeded", `The JSON is nested more than ${LIMITS.depth} deep.`, { file });
  const [error] = errors;
  if (tree && !error) return tree;
  const cause = error
    ? printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase()
    : "no value";
  return fail(code, `The JSON does not parse: ${cause}.`, { file, line: lineAt(text, error?.offset ?? 0) });
}

/** A node as plain data. */
export function dataOf(node: Node): unknown {
  return structuredClone(getNodeValue(node));
}

export function parseJson(text: string, file: string, code?: Code): unknown {
  return dataOf(parseJsonTree(text, file, code));
}
