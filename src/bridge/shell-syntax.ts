// A walk over the syntax tree of a shell command.
import { parse, type SyntaxNode } from "unbash";

/** Calls `visit` for every node, with the nodes above it. Returns false if the line does not parse. */
export function walkShell(line: string, visit: (node: SyntaxNode, above: SyntaxNode[]) => void): boolean {
  let isValid = true;
  const walk = (value: unknown, above: SyntaxNode[]): void => {
    if (typeof value !== "object" || value === null) return;
    const node = "type" in value ? (value as SyntaxNode) : undefined;
    if (node?.type === "Script" && node.errors?.length) isValid = false;
    if (node) visit(node, above);
    // The parser fills in some fields on demand, and `toJSON` gives them all.
    const fields = "toJSON" in value ? (value as { toJSON(): object }).toJSON() : value;
    for (const inner of Object.values(fields)) walk(inner, node ? [...above, node] : above);
  };
  walk(parse(line), []);
  return isValid;
}
