import { type FSWatcher, watch as watchFolder } from "node:fs";
import { join } from "node:path";
import { DiskFiles } from "../../files/disk-files.ts";
import { realPathOf, statIfPresent } from "../../files/system.ts";
import { fail, settle } from "../../model/diagnostic.ts";
import { WORK_FOLDER } from "../../model/plan.ts";
import { isWithinOnDisk } from "../../util/paths.ts";
import { WriteCache } from "../../write/cache.ts";
import { findSource } from "../shared/find.ts";
import { buildFrom } from "./build.ts";
import { type BuildOptions, type BuildResult, outputFolder } from "./types.ts";

export interface WatchOptions extends Omit<BuildOptions, "check"> {
  /** Called after the first build, and after each later one. */
  onBuild: (result: BuildResult) => void;
}

export interface Watcher extends AsyncDisposable {
  close(): Promise<void>;
}

/** One save in an editor fires several events, which should cause one build. */
const DEBOUNCE_MS = 15;
const POLL_MS = 500;
/** The pause after a poll is at least this many times as long as the poll took. */
const POLL_PAUSE_FACTOR = 50;

/** Builds, and builds again whenever the source changes. It resolves after the first build. */
export async function watch(options: WatchOptions): Promise<Watcher> {
  const location = await findSource(options);
  if (location.pin) fail("invalid-option", "--watch needs a source that is a local folder.");
  const out = realPathOf(outputFolder(options));
  const watchers = new Map<string, FSWatcher>();
  const changed = new Set<string>();
  const writeCache = new WriteCache();
  let outputs: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  let running = Promise.resolve();
  let isClosed = false;

  const onChange = (path: string): void => {
    if (isClosed || path.endsWith(WORK_FOLDER)) return;
    changed.add(path);
    clearTimeout(timer);
    timer = setTimeout(() => {
      running = running.then(rebuild);
    }, DEBOUNCE_MS);
  };
  // Each folder that the build reads is watched. The watch starts before the read, so that no change is missed.
  const startWatching = (folder: string): void => {
    if (isClosed || watchers.has(folder)) return;
    watchers.set(
      folder,
      watchFolder(folder, (_, name) => onChange(name ? join(folder, name) : folder)).on("error", () =>
        onChange(folder),
      ),
    );
  };
  const files = new DiskFiles({ onFolder: startWatching, keepsResults: true });

  async function rebuild(): Promise<void> {
    const paths = [...changed].filter((path) => !outputs.includes(path) && isWithinOnDisk(location.root, path));
    const isDue = !outputs.includes(out) || paths.length > 0;
    changed.clear();
    if (!isDue || isClosed) return;
    for (const folder of paths.flatMap((path) => files.forget(path))) {
      watchers.get(folder)?.close();
      watchers.delete(folder);
    }
    const result = await settle<BuildResult>(
      { targets: [] },
      async () => (await buildFrom(location, options, files, writeCache)).result,
    );
    outputs = [out, ...result.targets.map(({ target }) => join(out, target))];
    options.onBuild(result);
  }

  // No event tells when a folder above the source is replaced, and the outputs are too many to watch. So both are polled.
  const identityOfRoot = (): string =>
    `${statIfPresent(location.root)?.ino} ${statIfPresent(location.root)?.birthtimeMs}`;
  let identity = identityOfRoot();
  let poller: NodeJS.Timeout | undefined;
  const poll = (): void => {
    if (isClosed) return;
    const start = performance.now();
    if (identity !== identityOfRoot() || writeCache.evictIncomplete()) onChange(location.root);
    identity = identityOfRoot();
    poller = setTimeout(
      () => void running.then(poll),
      Math.max(POLL_MS, (performance.now() - start) * POLL_PAUSE_FACTOR),
    );
  };

  running = rebuild();
  await running;
  poll();
  const close = async (): Promise<void> => {
    isClosed = true;
    clearTimeout(timer);
    clearTimeout(poller);
    await running;
    for (const watcher of watchers.values()) watcher.close();
  };
  return { close, [Symbol.asyncDispose]: close };
}
