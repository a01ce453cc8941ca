import { findSource } from "../compile/open.ts";
import { settle } from "../model/diagnostic.ts";
import { buildLoaded, loadForBuild } from "./build.ts";
import type { BuildOptions, BuildResult } from "./types.ts";

/** Compiles a source for each target. */
export function build(options: BuildOptions = {}): Promise<BuildResult> {
  return settle<BuildResult>({ targets: [] }, async () =>
    buildLoaded(loadForBuild(await findSource(options), options), options),
  );
}
