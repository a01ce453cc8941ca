// Brings a remote source into the cache. It runs nothing of the source.
import { join } from "node:path";
import { realPathOf, statIfPresent } from "../files/system.ts";
import type { User } from "../model/client.ts";
import { fail } from "../model/diagnostic.ts";
import type { Pin } from "../model/package.ts";
import { isWithinOnDisk } from "../util/paths.ts";
import { fetchArchive, fetchPackage } from "./archive.ts";
import { fetchCommit } from "./git.ts";
import type { Spec } from "./spec.ts";

export async function fetchSource(
  spec: Exclude<Spec, { kind: "path" }>,
  pinned: Pin,
  user: User,
): Promise<{ folder: string; pin: Pin }> {
  if (spec.kind === "archive") return fetchArchive(spec.location, pinned, user);
  if (spec.kind === "npm") return fetchPackage(spec.name, spec.range, pinned, user);
  const { folder, commit } = await fetchCommit(spec.url, pinned.commit ?? spec.ref, user);
  const inner = realPathOf(join(folder, spec.folder ?? ""));
  if (!isWithinOnDisk(realPathOf(folder), inner) || !statIfPresent(inner))
    fail("source-missing", `The repository has no folder ${spec.folder}.`);
  return { folder: inner, pin: { commit } };
}
