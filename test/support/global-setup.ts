import { execSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Builds the binary that the tests run, and gives them one folder for all they write. */
export default function setup(project) {
  if (project.name) return undefined;
  execSync("npm run build", { encoding: "utf8" });
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "skillc-test-")));
  process.env.SKILLC_TEST_SCRATCH = scratch;
  process.env.XDG_CACHE_HOME = join(scratch, "cache");
  process.env.XDG_STATE_HOME = join(scratch, "state");
  return () => rmSync(scratch, { recursive: true, force: true });
}
