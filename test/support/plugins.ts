// Small plugins and marketplaces in Claude Code's format.
import { skill } from "./files.ts";

export const commandFile = (name) => `---\ndescription: Does ${name}.\n---\nBody of ${name}.\n`;

export const manifest = (fields = {}, folder = "") => ({
  [`${folder}.claude-plugin/plugin.json`]: JSON.stringify({ name: "kit", ...fields }),
});

/** An entry is named "kit", and is the whole source, unless it says otherwise. */
export const marketplace = (entries, fields = {}) => ({
  ".claude-plugin/marketplace.json": JSON.stringify({
    name: "shop",
    owner: { name: "A Team" },
    ...fields,
    plugins: [entries].flat().map((entry) => ({ name: "kit", source: "./", ...entry })),
  }),
});

export const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));

/** Each kind of component, in its usual folder and in another. */
export const PARTS = {
  "skills/a/SKILL.md": skill("a"),
  "skills/b/SKILL.md": skill("b"),
  "more/x/SKILL.md": skill("x"),
  "more/y/SKILL.md": skill("y"),
  "commands/c.md": commandFile("c"),
  "typed/d.md": commandFile("d"),
  "typed/group/e.md": commandFile("e"),
  "agents/g.md": skill("g"),
  "helpers/h.md": skill("h"),
};
