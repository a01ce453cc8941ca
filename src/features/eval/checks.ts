// The checks on an answer.
import { type ProcessOptions, runProcess } from "../../launch/process.ts";
import { isRecord } from "../../util/collections.ts";
import { shorten } from "../../util/wording.ts";
import type { Check } from "./cases.ts";
import type { CheckOutcome } from "./types.ts";

const TYPES = ["string", "number", "boolean", "object", "array", "null", "any"];

function typeOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

/**
 * The first mismatch between a value and a shape. In a shape, a type's name matches any value of that type, and a
 * list's first item is the shape of every element.
 */
function shapeMismatch(value: unknown, shape: unknown, path: string): string | undefined {
  const type = typeof shape === "string" && TYPES.includes(shape) ? shape : typeOf(shape);
  if (value === undefined) return `${path} is missing`;
  if (type !== "any" && typeOf(value) !== type) return `${path} is of the type ${typeOf(value)}, not ${type}`;
  if (Array.isArray(shape))
    return shape.length === 0
      ? undefined
      : (value as unknown[]).map((item, index) => shapeMismatch(item, shape[0], `${path}[${index}]`)).find(Boolean);
  if (isRecord(shape))
    return Object.entries(shape)
      .map(([key, inner]) => shapeMismatch((value as Record<string, unknown>)[key], inner, `${path}.${key}`))
      .find(Boolean);
  return type === shape || value === shape ? undefined : `${path} is not ${JSON.stringify(shape)}`;
}

function jsonProblem(answer: string, shape: unknown): string | undefined {
  try {
    // Models often put JSON into a code block.
    return shapeMismatch(
      JSON.parse(/^```\w*\n([\s\S]*?)^```/m.exec(answer)?.[1] ?? answer),
      shape === true ? "any" : shape,
      "$",
    );
  } catch {
    return "the answer is not JSON";
  }
}

/** A script gets the answer on its standard input, and passes with exit status 0. */
export async function judge(
  { contains, notContains, regex, json, script }: Check,
  answer: string,
  forScript: ProcessOptions,
): Promise<CheckOutcome[]> {
  const outcomes: CheckOutcome[] = [];
  if (contains !== undefined) outcomes.push({ label: `contains "${contains}"`, passed: answer.includes(contains) });
  if (notContains !== undefined)
    outcomes.push({ label: `lacks "${notContains}"`, passed: !answer.includes(notContains) });
  if (regex !== undefined) outcomes.push({ label: `matches /${regex}/`, passed: new RegExp(regex, "m").test(answer) });
  if (json !== undefined) {
    const detail = jsonProblem(answer, json);
    outcomes.push({ label: "has the JSON shape", passed: detail === undefined, detail });
  }
  if (script !== undefined) {
    const { status, stdout, stderr } = await runProcess(script, [], { ...forScript, input: answer, shell: true });
    outcomes.push({
      label: `script ${script}`,
      passed: status === 0,
      detail: status === 0 ? undefined : shorten(`status ${status} ${stderr || stdout}`.trim(), 300),
    });
  }
  return outcomes;
}
