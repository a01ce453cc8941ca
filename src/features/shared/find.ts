import { type Location, locate } from "../../files/locate.ts";
import type { Pin } from "../../model/package.ts";
import { parseSpec } from "../../remote/spec.ts";
import { type UserOptions, userOf } from "../../util/user.ts";

export interface SourceOptions extends UserOptions {
  /** A folder, a skill file, a git URL, `owner/repo`, `npm:name@range` or an archive. Defaults to the current folder. */
  source?: string;
}

export async function findSource(options: SourceOptions, pinned: Pin = {}): Promise<Location> {
  const user = userOf(options);
  const spec = parseSpec(options.source ?? ".", user.cwd);
  if (spec.kind === "path") return { ...locate(spec.path, user.cwd), env: user.env };
  const { fetchSource } = await import("../../remote/index.ts");
  const { folder, pin } = await fetchSource(spec, pinned, user);
  const { root, file } = locate(folder, user.cwd);
  // In a repository, the folder of a SKILL.md is that skill's own.
  return { root, file: /^skill\.md$/i.test(file ?? "") ? undefined : file, pin };
}
