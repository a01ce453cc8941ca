// Codex skips a hook until config.toml records its hash as trusted. The record is stored under the hook's place in its
// list, so it has to move whenever a hook above it comes or goes.
import { dirname, join } from "node:path";
import fs from "fs-extra";
import { readIfPresent, realPathOf, statIfPresent } from "../../src/files/system.ts";
import { listOf, readSettings, type Settings, tableOf } from "../../src/launch/user-files.ts";
import type { HookTrust, TrustFolders } from "../../src/model/adapter.ts";
import type { Plan } from "../../src/model/plan.ts";
import { sidesOf } from "../../src/read/conflicts.ts";
import { parseJson } from "../../src/read/json.ts";
import { canonical, groupBy, unique, valueAt } from "../../src/util/collections.ts";
import { sha256 } from "../../src/util/hash.ts";
import { removeIfEmpty, replaceText, requireWritable } from "../../src/write/atomic.ts";
import type { ValueEntry } from "../../src/write/editor.ts";
import { withLocks } from "../../src/write/lock.ts";
import { parseToml, tomlEditor } from "../../src/write/toml.ts";
import { projectFolders } from "./folders.ts";

const HOOKS_FILE = "hooks.json";

/** The records of one hooks file by their keys, and the hooks that they were made for. */
interface Snapshot {
  hooks: Settings;
  records: Settings;
}

function snakeCase(event: string): string {
  return event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
}

/** Codex's hash of one of our hooks: its keys, with the defaults filled in. */
export function hookHash(event: string, matcher: unknown, handler: Settings): string {
  const hook = { async: false, timeout: event === "SessionEnd" ? 1 : 600, ...handler };
  return `sha256:${sha256(canonical({ event_name: snakeCase(event), hooks: [hook], matcher }))}`;
}

/** Each hook of a `hooks` object, with the end of its key. */
function placesOf(hooks: Settings): { place: string; hash: string }[] {
  return Object.entries(hooks).flatMap(([event, groups]) =>
    listOf<Settings>(groups).flatMap((group, index) =>
      listOf<Settings>(group?.hooks).map((handler, inner) => ({
        place: `:${snakeCase(event)}:${index}:${inner}`,
        hash: hookHash(event, group.matcher, handler),
      })),
    ),
  );
}

function hashesOf({ entries }: Pick<Plan, "entries">): string[] {
  return entries.flatMap((entry) =>
    entry.kind === "item" && entry.path === HOOKS_FILE
      ? placesOf({ [String(entry.at[1])]: [entry.value] }).map(({ hash }) => hash)
      : [],
  );
}

/** Codex names the file by the path that it was started with, which may or may not lead through a link. */
function hookFilesOf({ root }: TrustFolders): string[] {
  return unique([root, realPathOf(root)].map((folder) => join(folder, HOOKS_FILE)));
}

function configOf({ home }: TrustFolders): string {
  return join(home, "config.toml");
}

function snapshotOf(place: TrustFolders): Snapshot {
  const config = configOf(place);
  const state = tableOf(valueAt(parseToml(readIfPresent(config) ?? "", config), ["hooks", "state"]));
  const files = hookFilesOf(place);
  const hooksFile = join(place.root, HOOKS_FILE);
  const text = readIfPresent(hooksFile) ?? "";
  return {
    // In a merge conflict, the records were made for our side.
    hooks: tableOf(valueAt(text.trim() && parseJson(sidesOf(text)[0], hooksFile, "invalid-shared-file"), ["hooks"])),
    records: Object.fromEntries(
      Object.entries(state).filter(([key]) => files.some((file) => key.startsWith(`${file}:`))),
    ),
  };
}

/** The records for the hooks as they are now. A hook that its user turned off stays off. */
function nextRecords(place: TrustFolders, before: Snapshot, hooks: Settings, granted: string[]): Settings {
  const records = { ...before.records };
  for (const file of hookFilesOf(place)) {
    const earlier = placesOf(before.hooks);
    const unclaimed = groupBy(earlier, ({ hash }) => hash);
    for (const { place: end } of earlier) delete records[file + end];
    for (const { place: end, hash } of placesOf(hooks)) {
      const was = unclaimed.get(hash)?.shift();
      const record = was && before.records[file + was.place];
      if (granted.includes(hash)) records[file + end] = { ...tableOf(record), trusted_hash: hash };
      else if (record) records[file + end] = record;
      else delete records[file + end];
    }
  }
  return records;
}

function editedConfig(config: string, from: Settings, to: Settings): string {
  const differing = (records: Settings, others: Settings): ValueEntry[] =>
    Object.entries(records)
      .filter(([key, value]) => canonical(value) !== canonical(others[key]))
      .map(([key, value]) => ({ kind: "key", path: config, at: ["hooks", "state", key], value, owner: "" }));
  const text = readIfPresent(config) ?? "";
  const edited = tomlEditor.replace(text, differing(from, to), differing(to, from), {}, config);
  return text === "" || text.endsWith("\n") ? edited : edited.replace(/\r?\n$/, "");
}

/** Fails before anything is written, if the records could not be changed afterwards. */
function requireEditable(place: TrustFolders, { records }: Snapshot): void {
  const config = configOf(place);
  editedConfig(config, records, { [`${hookFilesOf(place)[0]}:trial`]: { enabled: false } });
  requireWritable(config);
}

function updateRecords(place: TrustFolders, before: Snapshot, granted: string[]): void {
  const now = snapshotOf(place);
  const records = nextRecords(place, before, now.hooks, granted);
  if (canonical(records) === canonical(now.records)) return;
  const config = configOf(place);
  const text = editedConfig(config, now.records, records);
  if (text === "" && !fs.lstatSync(config).isSymbolicLink()) fs.rmSync(config);
  else replaceText(config, text, 0o600);
}

export const hookTrust: HookTrust = {
  obstacle(place) {
    if (place.root === place.home) return undefined;
    const config = configOf(place);
    const folders = projectFolders(realPathOf(dirname(place.root)));
    const git = join(folders.at(-1) as string, ".git");
    if (statIfPresent(git)?.isFile() && /[\\/]worktrees[\\/]/.test(readIfPresent(git) ?? ""))
      return "In a git worktree, Codex runs the hooks of the main checkout, so these are off. Install there as well.";
    const settings = parseToml(readIfPresent(config) ?? "", config);
    return folders.some((folder) => valueAt(settings, ["projects", folder, "trust_level"]) === "trusted")
      ? undefined
      : "Codex does not trust this project yet, so its hooks are off. Start `codex` here, and it will ask.";
  },

  isNeeded(place, plan) {
    const wanted = hashesOf(plan);
    if (wanted.length === 0) return false;
    const { hooks, records } = snapshotOf(place);
    const trusted = placesOf(hooks).filter(({ place: end, hash }) =>
      hookFilesOf(place).some((file) => tableOf(records[file + end]).trusted_hash === hash),
    );
    return wanted.some((hash) => !trusted.some((hook) => hook.hash === hash));
  },

  async keep(place, plan, write) {
    const granted = hashesOf(plan);
    const config = configOf(place);
    // The hooks and their records are in two files. This holds the old state of both until both are written.
    const journal = join(place.home, `.skillc-trust-${sha256(realPathOf(place.root)).slice(0, 12)}.json`);
    const isInterrupted = statIfPresent(journal) !== undefined;
    const hasRecords = statIfPresent(join(place.root, HOOKS_FILE)) && readIfPresent(config)?.includes(HOOKS_FILE);
    if (granted.length === 0 && !isInterrupted && !hasRecords) return write();
    const stored = readSettings(journal);
    const before = isInterrupted
      ? { hooks: tableOf(stored.hooks), records: tableOf(stored.records) }
      : snapshotOf(place);
    if (granted.length + Object.keys(before.records).length === 0 && !isInterrupted) return write();

    for (const file of [config, journal]) place.guard?.(file);
    requireEditable(place, before);
    if (Object.keys(before.records).length > 0) replaceText(journal, JSON.stringify(before), 0o600);
    try {
      return await write();
    } finally {
      await withLocks([place.home], () => updateRecords(place, before, granted));
      fs.rmSync(journal, { force: true });
      if (!statIfPresent(config)) removeIfEmpty(place.home);
    }
  },
};
