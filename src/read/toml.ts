import { parse, TomlError } from "smol-toml";
import { fail } from "../model/diagnostic.ts";
import type { ParsedFile } from "./reader.ts";

/** A TOML file of a source. */
export function parseSourceToml(text: string, file: string): Record<string, unknown> {
  try {
    // Plain data, with no date or big integer that JSON would refuse later.
    const table = parse(text, { integersAsBigInt: "asNeeded" });
    return JSON.parse(JSON.stringify(table, (_, value) => (typeof value === "bigint" ? Number(value) : value)));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split("\n")[0]?.replace(/^Invalid TOML document: /, "");
    return fail("invalid-toml", `The TOML does not parse: ${cause}.`, { file, line: error.line });
  }
}

/** A command or a subagent in TOML, whose body is the text under `bodyKey`. `table` has the other keys. */
export function parseTomlDocument(
  text: string,
  file: string,
  bodyKey: string,
): Omit<ParsedFile, "data"> & { table: Record<string, unknown> } {
  const { [bodyKey]: body, ...table } = parseSourceToml(text, file);
  const rows = text.split("\n");
  const lineOf = (key: string): number => rows.findIndex((row) => row.startsWith(key)) + 1 || 1;
  if (typeof body !== "string")
    fail("invalid-field", `${bodyKey}: expected the text for the model.`, { file, line: lineOf(bodyKey) });
  const lines = Object.fromEntries(Object.keys(table).map((key) => [key, lineOf(key)]));
  return { table, body, lines, repairs: [], bodyLine: lineOf(bodyKey) };
}
