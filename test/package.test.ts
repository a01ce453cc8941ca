import { spawnSync } from "node:child_process";
import { join } from "node:path";
import fs from "fs-extra";
import { expect, test } from "vitest";
import { EXAMPLE, folder, REPO, snapshot } from "./support/files.ts";

test("installed from its tarball, the binary and the typed library both build the example", () => {
  const cwd = folder({
    "package.json": '{"type":"module"}',
    "use.ts": `import { build } from "skillc";\nconst { ok }: { ok: boolean } = await build({ source: ${JSON.stringify(EXAMPLE)}, out: "library" });\nif (!ok) throw new Error();`,
  });
  const run = (command) => {
    const { status, stdout, stderr } = spawnSync(command, { cwd, encoding: "utf8", shell: true });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  };
  // Packing a folder would rebuild lib/ under the other tests, so a copy without scripts is packed.
  const manifest = JSON.parse(run(`npm pkg get --prefix "${REPO}"`));
  const copy = folder({ "package.json": JSON.stringify({ ...manifest, scripts: {} }) });
  for (const name of manifest.files) fs.copySync(join(REPO, name), join(copy, name));
  const [{ filename, unpackedSize }] = Object.values(JSON.parse(run(`npm pack "${copy}" --json`)));
  expect(unpackedSize).toBeLessThan(10_000_000);
  run(`npm install --offline --no-audit ./${filename}`);

  run(`npx --no skillc build "${EXAMPLE}" --out binary`);
  run(
    `node "${REPO}/node_modules/typescript/bin/tsc" use.ts --strict --module nodenext --target es2023 --lib es2023,esnext.disposable,dom`,
  );
  run("node use.js");
  expect(snapshot(join(cwd, "library"))).toHaveProperty(["codex/skills/pr-review/SKILL.md"]);
  expect(snapshot(join(cwd, "binary"))).toEqual(snapshot(join(cwd, "library")));
});
