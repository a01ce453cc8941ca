// A hook sees only the model's calls. A client's own rules also hold for what the client puts into a prompt.

import { isExample, segmentsOf } from "../body/segments.ts";
import type { Hook } from "../model/programs.ts";
import { parseTool } from "../model/tools.ts";
import type { Draft } from "./draft.ts";

/** For an output in which only this hook enforces its rules. */
export function reportRuleGaps(draft: Draft, { permissionRules = [], file }: Hook): void {
  const hasRuleFor = (tool: string): boolean => permissionRules.some(({ rule }) => parseTool(rule).name === tool);
  const hasSnippet = (): boolean =>
    draft.request.packages
      .flatMap(({ skills }) => skills.flatMap(segmentsOf))
      .some((segment) => segment.kind === "shell" && !isExample(segment));
  if (!hasRuleFor("Read") && !(hasRuleFor("Bash") && hasSnippet())) return;
  const gaps = hasRuleFor("Read") ? "a file that `@` attaches to a prompt or a command, or for " : "";
  draft.report("not-supported", `Here, these rules do not hold for ${gaps}a shell snippet that the client runs.`, {
    file,
    hint: "Set them in the client's own settings too.",
  });
}
