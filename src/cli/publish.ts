import { type PublishResult, publish } from "../features/publish/index.ts";
import { count } from "../util/wording.ts";
import { listChanges } from "./changes.ts";
import type { Flags } from "./flags.ts";
import { finish, tally } from "./report.ts";
import { shown } from "./terminal.ts";

function summarize(
  { ok, version, path, commit, pushed, written, removed, diagnostics }: PublishResult,
  flags: Flags,
): string {
  if (!ok) return flags.has("check") ? "" : "Nothing was published.";
  const branch = flags.text("branch");
  const destinations = [
    path && shown(path),
    branch && `the branch ${branch}${commit ? ` (${commit.slice(0, 8)})` : ""}`,
  ]
    .filter(Boolean)
    .join(" and ");
  const isDry = flags.has("dry-run");
  const changed = `${count(written.length, "file")} written, ${removed.length} removed`;
  const headline =
    written.length + removed.length === 0
      ? `Version ${version} in ${destinations} is up to date.`
      : `${isDry ? "Would publish" : "Published"} version ${version} to ${destinations}: ${changed}.`;
  return [
    ...(isDry ? listChanges(written, removed, flags.has("verbose")) : []),
    headline + (pushed ? " Pushed." : ""),
    tally(diagnostics, flags.has("verbose")),
  ]
    .join("\n")
    .trimEnd();
}

export async function run(flags: Flags): Promise<number> {
  const result = await publish({
    source: flags.words[0],
    ...flags.targets(),
    out: flags.text("out"),
    version: flags.text("version"),
    branch: flags.text("branch"),
    remote: flags.text("remote"),
    archives: flags.has("archives"),
    push: flags.has("push"),
    dryRun: flags.has("dry-run"),
    check: flags.has("check"),
    strict: flags.has("strict"),
    force: flags.has("force"),
  });
  return finish(result, flags, () => summarize(result, flags));
}
