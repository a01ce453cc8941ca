import { stringify } from "smol-toml";
import { defined } from "../util/collections.ts";

/** Prints a table. A text of several lines stays readable wherever a literal string can hold it. */
export function printToml(table: Record<string, unknown>): string {
  const print = ([key, value]: [string, unknown]): string => {
    const isLiteral = typeof value === "string" && value.includes("\n") && !/'''|'$|[^\P{Cc}\t\n]/u.test(value);
    return isLiteral
      ? `${key} = '''\n${value}'''\n`
      : `${typeof value === "object" ? "\n" : ""}${stringify({ [key]: value }).trimEnd()}\n`;
  };
  return Object.entries(defined(table)).map(print).join("").trimStart();
}
