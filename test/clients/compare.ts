// A source's own client runs each case. The compiled package then has to do the same on every client, or say what differs.
import { describe, test } from "vitest";
import { TARGETS } from "./harness.ts";
import { perform } from "./perform.ts";

const references = new Map();

function referenceOf(testCase) {
  if (!references.has(testCase))
    references.set(
      testCase,
      perform(testCase, testCase.client ?? "claude", "source").then(({ record }) => record),
    );
  return references.get(testCase);
}

export const PLACES = TARGETS.flatMap((target) =>
  ["session", "install", "published"].map((layout) => [target, layout]),
);

export function compareWithSource(cases, places, snapshot) {
  // No expected value comes from the snapshot. It lets a reader see that each case does what its title says.
  test("source: what its own client does", { timeout: 900_000 }, async ({ expect }) => {
    const lines = [];
    for (const testCase of cases) lines.push(`${testCase.title}\n  ${JSON.stringify(await referenceOf(testCase))}\n`);
    await expect(lines.join("")).toMatchFileSnapshot(snapshot);
  });

  describe.each(places)("%s %s:", (target, layout) => {
    for (const testCase of cases) {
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
}
