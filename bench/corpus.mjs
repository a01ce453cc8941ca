// The benchmarks' input: generated skills, or renamed copies of real ones.
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import fs from "fs-extra";

function seeded(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Sized like a public skill: a body of about 7 KB, and zero to two references of about 9 KB. */
function generate(folder, name, index) {
  const random = seeded(index + 1);
  const word = () =>
    ((random(60) + 1) * (random(90) + 1) * 7919).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
  const sentence = (words) => Array.from({ length: words }, word).join(" ");
  const section = () =>
    `## ${sentence(3)}\n\n${sentence(50)} — \`${word()}\`.\n\n\`\`\`sh\n${word()} "$1" \${HOME} @${word()}\n\`\`\`\n\n`;
  const text = (sections) => Array.from({ length: sections }, section).join("");
  const references = Array.from({ length: random(3) }, (_, number) => `references/part-${number}.md`);
  for (const path of references) fs.outputFileSync(join(folder, path), text(10 + random(26)));
  const links = references.map((path) => `See [more](${path}).\n`).join("");
  fs.outputFileSync(
    join(folder, "SKILL.md"),
    `---\nname: ${name}\ndescription: ${sentence(22)}. Use when ${sentence(12)}.\n---\n\n${text(6 + random(24))}${links}`,
  );
}

/** Writes `amount` skills into a folder. With `from`, they are that folder's skills, repeated under new names. */
export function writeSkills(folder, amount, from) {
  const files = from
    ? readdirSync(from, { recursive: true })
        .filter((path) => basename(path) === "SKILL.md")
        .sort()
    : [];
  for (let index = 0; index < amount; index++) {
    const real = from && dirname(join(from, files[index % files.length]));
    const name = `${real ? basename(real).slice(0, 55) : "skill"}-${index}`;
    const target = join(folder, name);
    if (!real) {
      generate(target, name, index);
      continue;
    }
    for (const path of readdirSync(real, { recursive: true }).filter((one) => fs.statSync(join(real, one)).isFile())) {
      const bytes = fs.readFileSync(join(real, path));
      fs.outputFileSync(
        join(target, path),
        path === "SKILL.md" ? bytes.toString().replace(/^name:.*/m, `name: ${name}`) : bytes,
      );
    }
  }
}
