// A package's always-on text, in the block of an AGENTS.md.
import type { Draft } from "../../src/emit/draft.ts";
import { addToBlock, printInstructions } from "../../src/emit/instructions.ts";
import type { Instructions, Package } from "../../src/model/package.ts";
import { count } from "../../src/util/wording.ts";
import { packagePhrase } from "./paths.ts";

/** Codex cuts a project's AGENTS.md files here. */
const PROJECT_BYTES = 32 * 1024;

export function addInstructions(draft: Draft, instructions: Instructions[], { name }: Package): void {
  const { layout } = draft.request;
  const file = instructions[0]?.file ?? "";
  const text = printInstructions(instructions, packagePhrase(draft.request, name));
  addToBlock(draft, layout === "project" ? "../AGENTS.md" : "AGENTS.md", text, file);
  if (layout === "project" || layout === "user")
    draft.plan.advice.push("Codex reads no AGENTS.md, and so no installed instructions, beside an AGENTS.override.md.");
  if (layout === "project" && Buffer.byteLength(text) > PROJECT_BYTES)
    draft.report(
      "not-supported",
      `Codex reads only the first ${count(PROJECT_BYTES, "byte")} of a project's AGENTS.md.`,
      {
        file,
        hint: "Shorten the text, or raise `project_doc_max_bytes` in config.toml.",
      },
    );
}
