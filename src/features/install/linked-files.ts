// Projects often link one client's file of instructions to another's. That one file can hold only one block of ours.
import { join } from "node:path";
import { realPathOf } from "../../files/system.ts";
import { fail } from "../../model/diagnostic.ts";
import type { Entry } from "../../model/plan.ts";
import { unique } from "../../util/collections.ts";
import type { Job } from "../../write/changes.ts";

function paragraphsOf({ plan }: Job, path: string): Entry[] {
  return plan.entries.filter((entry) => entry.kind === "text" && entry.path === path);
}

/** Leaves a shared file to the last job that writes it, provided that its block says all that the others would. */
export function withOneBlockPerFile(jobs: Job[]): Job[] {
  const blocks = jobs.flatMap((job) =>
    unique(job.plan.entries.flatMap(({ kind, path }) => (kind === "text" ? path : []))).map((path) => ({
      job,
      path,
      real: realPathOf(join(job.root, path)),
    })),
  );
  const dropped = new Set<Entry>();
  for (const block of blocks) {
    const keeper = blocks.findLast(({ real }) => real === block.real) ?? block;
    if (keeper === block) continue;
    const kept = new Set(paragraphsOf(keeper.job, keeper.path).map(({ value }) => value));
    const [own, other] = [join(block.job.root, block.path), join(keeper.job.root, keeper.path)];
    for (const entry of paragraphsOf(block.job, block.path)) {
      if (!kept.has(entry.value))
        fail("path-collision", `This file and ${other} are one, and their two clients need different text.`, {
          file: own,
          hint: "Replace the link with a file, or install for one of those clients.",
        });
      dropped.add(entry);
    }
  }
  return jobs.map((job) => ({
    ...job,
    plan: { ...job.plan, entries: job.plan.entries.filter((entry) => !dropped.has(entry)) },
  }));
}
