import { DiskFiles } from "../../files/disk-files.ts";
import { isError, settle } from "../../model/diagnostic.ts";
import { findSource } from "../shared/find.ts";
import { BuildCache } from "./cache.ts";
import { type BuildOptions, type BuildResult, outputFolder } from "./types.ts";

/** Compiles a source for each target. */
export function build(options: BuildOptions = {}): Promise<BuildResult> {
  return settle<BuildResult>({ targets: [] }, async () => {
    const location = await findSource(options);
    const cache = new BuildCache(location, outputFolder(options), options);
    const cached = cache.lookUp();
    if (cached) return cached;

    // The compiler is loaded only when there is work for it.
    const { buildFrom } = await import("./build.ts");
    let done = 0;
    const files = new DiskFiles({ onFolder: () => options.onProgress?.({ done: ++done }) });
    const { result, outputFiles } = await buildFrom(location, options, files);
    if (!options.check && !result.diagnostics.some(isError)) cache.store(result, files, outputFiles);
    return result;
  });
}
