// Prints diagnostics as GitHub annotations or as SARIF.
import { relative, resolve } from "node:path";
import { version } from "../../../package.json";
import { CATALOGUE } from "../../model/catalogue.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import { groupBy, unique } from "../../util/collections.ts";
import { toSlashes } from "../../util/paths.ts";
import { harmless } from "../../util/wording.ts";

/** Merges the diagnostics that differ only by target, and makes their paths relative to `cwd`. */
function merged(diagnostics: Diagnostic[], root: string, cwd: string): (Diagnostic & { text: string })[] {
  return [
    ...groupBy(diagnostics, ({ code, file, line, message }) => `${code} ${file} ${line} ${message}`).values(),
  ].map((same) => {
    const [found] = same;
    const targets = unique(same.flatMap(({ target }) => target ?? [])).join(", ");
    const text = [targets && `[${targets}]`, found.message, found.hint].filter(Boolean).join(" ");
    return { ...found, text, file: found.file && toSlashes(relative(cwd, resolve(root, found.file))) };
  });
}

export function githubFormat(diagnostics: Diagnostic[], root: string, cwd: string): string {
  const data = (text: string): string => harmless(text).replace(/[%\r\n]/g, encodeURIComponent);
  const property = (text: string): string => data(text).replace(/[:,]/g, encodeURIComponent);
  return merged(diagnostics, root, cwd)
    .map(({ severity, code, file, line, text }) => {
      const properties = [file && `file=${property(file)}`, line && `line=${line}`, `title=${code}`]
        .filter(Boolean)
        .join(",");
      return `::${severity === "info" ? "notice" : severity} ${properties}::${data(text)}`;
    })
    .join("\n");
}

export function sarifFormat(diagnostics: Diagnostic[], root: string, cwd: string): string {
  const findings = merged(diagnostics, root, cwd);
  const rules = unique(findings.map(({ code }) => code)).map((id) => ({
    id,
    shortDescription: { text: CATALOGUE[id][1] },
    help: { text: CATALOGUE[id][2] },
  }));
  const results = findings.map(({ code, severity, text, file, line = 1 }) => ({
    ruleId: code,
    level: severity === "info" ? "note" : severity,
    message: { text },
    // GitHub code scanning refuses a result without a location.
    locations: [
      {
        physicalLocation: {
          artifactLocation: {
            uri: (file || toSlashes(relative(cwd, root)) || ".").split("/").map(encodeURIComponent).join("/"),
          },
          region: { startLine: line },
        },
      },
    ],
  }));
  const run = { tool: { driver: { name: "skillc", version, rules } }, results };
  return JSON.stringify(
    { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] },
    null,
    2,
  );
}
