// Building blocks for schemas. Each accepts the forms in which authors write a value, and normalizes them to one.
import * as z from "zod/mini";
import en from "zod/v4/locales/en.js";
import { isRecord } from "../util/collections.ts";
import { splitList } from "../util/lists.ts";

/** Keys match in camelCase, snake_case and kebab-case, in any letter case. */
export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[-_\s]/g, "");
}

export function prepared<T extends z.ZodMiniType>(prepare: (value: unknown) => unknown, schema: T) {
  return z.pipe(z.transform(prepare), schema);
}

const FLAGS: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  1: true,
  false: false,
  no: false,
  off: false,
  0: false,
};

export const text = prepared(
  (value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : value),
  z.string(),
);
export const flag = prepared(
  (value) => (typeof value === "object" ? value : (FLAGS[String(value).trim().toLowerCase()] ?? value)),
  z.boolean(),
);

function listOf(atSpaces: boolean) {
  return prepared((value) => (typeof value === "object" ? value : splitList(String(value), atSpaces)), z.array(text));
}
export const words = listOf(true);
export const phrases = listOf(false);

export function choice<const T extends string>(values: readonly [T, ...T[]]) {
  return prepared((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(values));
}

/** An object that refuses unknown keys, and takes any spelling of the known ones. Empty values count as absent. */
export function record<T extends z.core.$ZodLooseShape>(
  shape: T,
  aliases: Record<string, string> = {},
  keepsUnknown = false,
) {
  const names = new Map([
    ...Object.keys(shape).map((key): [string, string] => [foldKey(key), key]),
    ...Object.entries(aliases),
  ]);
  const respell = z.transform((value: unknown, context) => {
    if (!isRecord(value)) return value;
    const result = new Map<string, unknown>();
    for (const [key, entry] of Object.entries(value)) {
      if (entry === null) continue;
      const name = names.get(foldKey(key)) ?? key;
      if (result.has(name) && JSON.stringify(result.get(name)) !== JSON.stringify(entry)) {
        context.issues.push({
          code: "custom",
          input: entry,
          path: [key],
          message: `is another spelling of ${name}, with a different value`,
        });
      }
      result.set(name, entry);
    }
    return Object.fromEntries(result);
  });
  return z.pipe(respell, keepsUnknown ? z.object(shape) : z.strictObject(shape));
}

export type Parsed<T> = { value: T } | { problem: string; path: string[]; unknownKey?: string };

/** Checks a value, and words the first problem as `path: what is wrong`. */
export function parseWith<T>(schema: z.ZodMiniType<T>, value: unknown, at: string[] = []): Parsed<T> {
  const result = schema.safeParse(value, { error: messages });
  if (result.success) return { value: result.data };
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  const path = [...at, ...issue.path.map(String)];
  const message = issue.message.replace(/^Invalid \w+: /, "").replace(/expected \w+, received undefined/, "is missing");
  const unknownKey = issue.code === "unrecognized_keys" ? issue.keys[0] : undefined;
  return { problem: `${path.length > 0 ? `${path.join(".")}: ` : ""}${message}.`, path, unknownKey };
}

const messages = en().localeError;
