import { expect, test } from "vitest";
import { check } from "../../src/index.ts";
import { compile, skillc } from "../support/compile.ts";
import { folder } from "../support/files.ts";
import { ask, PATH, usageOf } from "./harness.ts";

const TEXTS = {
  English: "Reads the ledger and checks each entry. ".repeat(5),
  Chinese: "读取账本并核对每一条记录。".repeat(8),
};
const sourceOf = (amount, text) =>
  folder(
    Object.fromEntries(
      Array.from({ length: amount }, (_, index) => [
        `skill-${index + 100}/SKILL.md`,
        `---\ndescription: ${text}END${index}.\n---\nx`,
      ]),
    ),
  );
const cases = ["claude", "codex"].flatMap((target) =>
  Object.keys(TEXTS).flatMap((language) => [0.95, 1.05].map((share) => [target, language, share])),
);

test.each(cases)(
  "%s, %s, at %f of the budget: the prediction agrees with what is sent",
  async (target, language, share) => {
    const listingOf = async (source) => (await check({ source, targets: [target] })).costs[0].listing;
    const [small, large] = [
      await listingOf(sourceOf(10, TEXTS[language])),
      await listingOf(sourceOf(20, TEXTS[language])),
    ];
    const amount = Math.round(10 + (10 * (share * small.budget - small.used)) / (large.used - small.used));
    const source = sourceOf(amount, TEXTS[language]);
    const { sent } = await ask(target, "hello", usageOf(await compile(source, { targets: [target] }), target));
    expect([(await listingOf(source)).isOver, (sent.match(/END\d+\./g) ?? []).length < amount]).toEqual([
      share > 1,
      share > 1,
    ]);
  },
);

test("in an empty folder, init, check, build and verify pass with no warning", async () => {
  const cwd = folder();
  for (const args of [["init"], ["check", "--strict"], ["build", "--strict"], ["verify"]]) {
    expect(await skillc(args, { cwd, env: { PATH } })).toMatchObject({
      status: 0,
      stderr: expect.not.stringContaining("warning"),
    });
  }
});
