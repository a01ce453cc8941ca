import { mkdtempSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import fs from "fs-extra";
import { parse } from "yaml";

export const REPO = resolve(import.meta.dirname, "../..");
export const PLUGIN = join(REPO, "examples/guarded-repo");
export const EXAMPLE = join(REPO, "examples/team-skills");

/** Writes files, given as path to text. `{ link }` is a symbolic link, and `{ text, mode }` sets the mode. */
export function put(root, files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(root, path);
    fs.ensureDirSync(join(file, ".."));
    if (typeof content.link === "string") fs.symlinkSync(content.link, file);
    else fs.writeFileSync(file, content.text ?? content);
    if (content.mode) fs.chmodSync(file, content.mode);
  }
  return root;
}

/** A new folder with these files. Its path holds a space, so that every test tries one. */
export function folder(files = {}, name = "pack") {
  const root = join(mkdtempSync(join(process.env.SKILLC_TEST_SCRATCH, "a b-")), name);
  fs.ensureDirSync(root);
  return put(root, files);
}

export function skill(name, body = `Body of ${name}.`, header = "") {
  return `---\nname: ${name}\ndescription: Does the job of ${name}.\n${header}${header && "\n"}---\n${body}\n`;
}

export function read(...path) {
  return readFileSync(join(...path), "utf8");
}

/** Every file below a folder, as path to text. */
export function snapshot(root, describe = (file) => readFileSync(file, "utf8")) {
  if (!fs.existsSync(root)) return {};
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());
  const paths = files.map((entry) => join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(
    paths
      .filter((file) => fs.existsSync(file) && statSync(file).isFile())
      .map((file) => [relative(root, file), describe(file)]),
  );
}

/** Changes whenever a file is written, even with the same bytes. */
export function stamps(root) {
  return snapshot(root, (file) => `${statSync(file).ino} ${statSync(file, { bigint: true }).ctimeNs}`);
}

/** Splits a generated Markdown file the strict way. */
export function split(text) {
  const [, header, body] = /^---\n([\s\S]*?)\n---\n\n([\s\S]*)$/.exec(text);
  return { header: parse(header), body: body.replace(/\n$/, "") };
}
