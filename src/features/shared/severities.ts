import { type Diagnostic, isError, type Outcome, outcome } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import { groupBy } from "../../util/collections.ts";
import { lineage } from "../../util/paths.ts";

/** Applies the config's `severity` and each skill's `skillcIgnore`. Errors cannot be lowered or silenced. */
export function applySeverities({ config, packages }: Source, diagnostics: Diagnostic[], strict?: boolean): Outcome {
  const silencing = packages
    .flatMap(({ skills, agents }) => [...skills, ...agents])
    .filter(({ skillcIgnore }) => skillcIgnore);
  const byPath = groupBy(silencing, ({ folder, file }) => folder ?? file);
  const isSilenced = ({ code, file = "" }: Diagnostic): boolean =>
    byPath.size > 0 &&
    lineage(file).some((path) => byPath.get(path)?.some(({ skillcIgnore }) => skillcIgnore?.includes(code)));
  const adjusted = diagnostics.flatMap((found): Diagnostic | [] => {
    if (isError(found)) return found;
    const severity = config.severity?.[found.code] ?? found.severity;
    return severity === "off" || isSilenced(found) ? [] : { ...found, severity };
  });
  return outcome(adjusted, strict);
}
