// skillc.lock: what is installed, and from exactly what.
import fs from "fs-extra";
import * as z from "zod/mini";
import { printJson } from "../../emit/print.ts";
import { readIfPresent } from "../../files/system.ts";
import { fail } from "../../model/diagnostic.ts";
import { requireKnownFormat } from "../../model/format-version.ts";
import { parseWith } from "../../model/forms.ts";
import type { Pin, ProviderSettings } from "../../model/package.ts";
import type { Entry } from "../../model/plan.ts";
import { RESOLVE_HINT, sidesOf } from "../../read/conflicts.ts";
import { parseStoredJson } from "../../read/stored-json.ts";
import { byText } from "../../util/collections.ts";
import { cleanText } from "../../util/text.ts";
import { discardDraft, replaceText } from "../../write/atomic.ts";
import type { Undo } from "../../write/manifest.ts";

export const LOCK_FILE = "skillc.lock";
export const DAMAGED_LOCK_HINT = `Restore ${LOCK_FILE} from version control. Or delete it, and install each package again from its source.`;
/** Format 1 has no `outputs`. */
const FORMAT = 2;

/** Identifies an entry of a shared file by a hash, because the value itself may hold a token. A paragraph has no `at`. */
export interface Fingerprint {
  kind: Entry["kind"];
  at?: string[];
  hash: string;
  length: number;
}

export interface Receipt {
  /** The hash of each file, by its path in the client's folder. */
  files: Record<string, string>;
  shared: Record<string, { entries: Fingerprint[]; undo: Undo }>;
}

export interface Locked extends Pin {
  /** The source as the user named it. A path is relative to the project. */
  source: string;
  /** The hash of the source's files. */
  contentHash: string;
  /** The hash of each target's output. */
  targets: Record<string, string>;
  /** For a global install: each target's folder, which a variable may have chosen. */
  folders?: Record<string, string>;
  skills?: string[];
  tags?: string[];
  providers?: Record<string, ProviderSettings>;
  /** What was written for each target. A missing manifest is rebuilt from it. */
  outputs?: Record<string, Receipt>;
}

const names = z.optional(z.array(z.string()));
const fingerprint = z.object({
  kind: z.enum(["key", "item", "text"]),
  at: names,
  hash: z.string(),
  length: z.number(),
});
const receipt = z.object({
  files: z.record(z.string(), z.string().check(z.regex(/^[0-9a-f]{64}$/))),
  shared: z.record(
    z.string(),
    z.object({ entries: z.array(fingerprint), undo: z.record(z.string(), z.nullable(z.string())) }),
  ),
});
const schema = z.object({
  format: z.literal([1, FORMAT]),
  packages: z.record(
    z.string().check(z.regex(/^[a-z0-9-]+$/)),
    z.object({
      source: z.string(),
      commit: z.optional(z.string().check(z.regex(/^[0-9a-f]{40,64}$/))),
      version: z.optional(z.string().check(z.regex(/^\d+\.\d+\.\d+[\w.+-]*$/))),
      integrity: z.optional(z.string()),
      contentHash: z.string(),
      targets: z.record(z.string(), z.string()),
      folders: z.optional(z.record(z.string(), z.string())),
      skills: names,
      tags: names,
      providers: z.optional(z.record(z.string(), z.record(z.string(), z.unknown()))),
      outputs: z.optional(z.record(z.string(), receipt)),
    }),
  ),
});

export function parseLock(text: string, file: string): Map<string, Locked> {
  const data = parseStoredJson(text, file, DAMAGED_LOCK_HINT);
  requireKnownFormat(data, FORMAT, "The lock file", file);
  const parsed = parseWith(schema, data);
  return "value" in parsed
    ? new Map(Object.entries(parsed.value.packages))
    : fail("invalid-manifest", parsed.problem, { file, hint: DAMAGED_LOCK_HINT });
}

export function readLock(file: string): Map<string, Locked> {
  const text = readIfPresent(file);
  if (text === undefined) return new Map();
  if (sidesOf(text).length > 1)
    fail("merge-conflict", "The lock file has a merge conflict.", { file, hint: RESOLVE_HINT });
  return parseLock(text, file);
}

/** An empty lock file is removed. */
export function writeLock(file: string, packages: Map<string, Locked>, isPrivate: boolean): void {
  const text = printJson({
    format: FORMAT,
    packages: Object.fromEntries([...packages].sort(([a], [b]) => byText(a, b))),
  });
  discardDraft(file);
  if (packages.size === 0) fs.rmSync(file, { force: true });
  else if (cleanText(readIfPresent(file) ?? "") !== text) replaceText(file, text, isPrivate ? 0o600 : undefined);
}
