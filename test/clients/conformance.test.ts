// Real Claude Code runs each case's source. The compiled plugin then has to do the same on every client, or say what differs.
import { describe, test } from "vitest";
import { CASES } from "../conformance/cases.ts";
import { TARGETS } from "./harness.ts";
import { perform } from "./perform.ts";

const references = new Map();

function referenceOf(testCase) {
  if (!references.has(testCase))
    references.set(
      testCase,
      perform(testCase, "claude", "source").then(({ record }) => record),
    );
  return references.get(testCase);
}

// No expected value comes from this file. It lets a reader see that each case does what its title says.
test("source: what Claude Code does", { timeout: 900_000 }, async ({ expect }) => {
  const lines = [];
  for (const testCase of CASES) lines.push(`${testCase.title}\n  ${JSON.stringify(await referenceOf(testCase))}\n`);
  await expect(lines.join("")).toMatchFileSnapshot("../snapshots/conformance.txt");
});

const PLACES = TARGETS.flatMap((target) => ["session", "install", "published"].map((layout) => [target, layout]));

describe.each([...PLACES, ["codex", "newest model"]])("%s %s:", (target, layout) => {
  for (const testCase of CASES) {
    test.concurrent(testCase.title, async ({ expect }) => {
      const {
        says = [],
        note,
        instead,
        refuses,
      } = testCase.differs?.[`${target} ${layout}`] ?? testCase.differs?.[target] ?? {};
      if (refuses) return expect(perform(testCase, target, layout)).rejects.toThrow(refuses);
      const { record, shown } = await perform(testCase, target, layout, note ? ["--verbose"] : []);
      expect(record, shown.slice(-1500)).toEqual({ ...(await referenceOf(testCase)), ...instead });
      for (const text of [says, note ?? []].flat()) expect(shown).toContain(text);
    });
  }
});
