// Reads the lock file during a merge or a rebase, and resolves its conflicts.
import { dirname } from "node:path";
import { askGit } from "../../files/git.ts";
import { readIfPresent } from "../../files/system.ts";
import type { Env } from "../../model/client.ts";
import { attempt, attemptOptional, type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { sidesOf } from "../../read/conflicts.ts";
import { canonical, defined, unique } from "../../util/collections.ts";
import { cleanText } from "../../util/text.ts";
import { LOCK_FILE, type Locked, parseLock, readLock } from "./lockfile.ts";
import { selectionOfBoth } from "./prepare.ts";

type Lock = Map<string, Locked>;

export interface MergedLock {
  lock: Lock;
  /** The packages that one side uninstalled. The other side's files may still hold their entries. */
  dropped: Lock;
}

/** Joins two versions of a package. An install only adds targets and skills, so the result has those of both sides. */
function joined(name: string, mine: Locked, other: Locked, file: string, diagnostics: Diagnostic[]): Locked {
  const pinOf = ({ source, commit, version, integrity }: Locked): string =>
    canonical([source, commit, version, integrity]);
  if (pinOf(mine) !== pinOf(other))
    diagnostics.push(
      diagnostic(
        "lock-mismatch",
        `The sides of the merge pin ${name} differently. It is installed as this branch had it.`,
        {
          file,
          severity: "warning",
          hint: `For the newest, run \`skillc update ${name}\`.`,
        },
      ),
    );
  return defined({
    ...mine,
    targets: { ...other.targets, ...mine.targets },
    ...selectionOfBoth(mine, other),
    providers: { ...other.providers, ...mine.providers },
    outputs: mine.outputs && { ...other.outputs, ...mine.outputs },
  });
}

/** A three-way merge: each package is taken from the side that changed it. */
function mergeLocks(base: Lock | undefined, ours: Lock, theirs: Lock, file: string, diagnostics: Diagnostic[]): Lock {
  const stateOf = (locked: Locked | undefined): string => canonical({ ...locked, outputs: undefined });
  const merged = unique([...ours.keys(), ...theirs.keys()]).flatMap((name): [string, Locked][] => {
    const [mine, other] = [ours.get(name), theirs.get(name)];
    const changed = [mine, other].filter((side) => stateOf(side) !== stateOf(base?.get(name)));
    if (mine && other && changed.length === 2) return [[name, joined(name, mine, other, file, diagnostics)]];
    const chosen = changed.length === 1 ? changed[0] : (mine ?? other);
    return chosen ? [[name, chosen]] : [];
  });
  return new Map(merged);
}

export function readMergedLock(file: string, env: Env, diagnostics: Diagnostic[]): MergedLock {
  const text = readIfPresent(file);
  if (text === undefined) return { lock: new Map(), dropped: new Map() };
  // Until the conflicts are marked as resolved, git has the common ancestor, and each side without the other's changes.
  const isMerging = Boolean(askGit(["ls-files", "--unmerged"], dirname(file), env));
  const textAt = (revision: string): string | undefined =>
    isMerging ? askGit(["cat-file", "blob", `${revision}:./${LOCK_FILE}`], dirname(file), env) : undefined;
  const lockOf = (found: string | undefined): Lock => (found === undefined ? new Map() : parseLock(found, file));
  const [base, ...stages] = [":1", ":2", ":3"].map(textAt);
  const sides = sidesOf(text);
  // Where one side deleted the file, git leaves that of the other, with no markers.
  const isHalf = stages.includes(undefined) && stages.some((stage) => stage && cleanText(stage) === cleanText(text));
  const [ours, theirs] = stages.map((stage, index) => (isHalf ? stage : (stage ?? sides[index])));
  const lock =
    isHalf || sides.length > 1
      ? mergeLocks(
          attempt(diagnostics, () => lockOf(base)),
          lockOf(ours),
          lockOf(theirs),
          file,
          diagnostics,
        )
      : readLock(file);
  const earlier = [ours, theirs, ...["HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"].map(textAt)];
  const warnings: Diagnostic[] = [];
  const consequence = "It is the lock file of a merged commit, so a package that only it names is not uninstalled.";
  const packages = unique(earlier).flatMap((found) => [
    ...(attemptOptional(warnings, consequence, () => lockOf(found)) ?? []),
  ]);
  diagnostics.push(
    ...warnings.map((warning) => ({ ...warning, hint: "Remove such a package with `skillc uninstall`." })),
  );
  return { lock, dropped: new Map(packages.filter(([name]) => !lock.has(name))) };
}
