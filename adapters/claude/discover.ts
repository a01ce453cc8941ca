// Which skills, commands and subagents a folder has. For a plugin that is what Claude Code loads, and
// test/clients/discovery.test.ts holds each rule here against it.
import type { Node } from "../../src/files/tree.ts";
import { diagnostic } from "../../src/model/diagnostic.ts";
import { hasConfig } from "../../src/read/config.ts";
import { findMarkdown, findSkills, kindOfFolder, looksLikeSkill, peekHeader, stemOf } from "../../src/read/discover.ts";
import { foldersAt, listedIn, skillsFrom } from "../../src/read/layout.ts";
import { follow, type Manifest, valuesOf } from "../../src/read/manifests.ts";
import type { Found, Reading, ReadRequest } from "../../src/read/reader.ts";
import { isSampleFolder, withoutSamples } from "../../src/read/samples.ts";
import { isRecord } from "../../src/util/collections.ts";
import { below, child, isWithin, parentOf } from "../../src/util/paths.ts";
import { isPlugin } from "./plugin-paths.ts";

type MarkdownKind = "command" | "agent";

function skillIn({ tree }: Reading, folder: Node): Found | undefined {
  const file = folder.isFolder ? tree.find(child(folder.path, "SKILL.md")) : undefined;
  return file && !file.isFolder ? { kind: "skill", file, folder, stem: folder.name } : undefined;
}

/** A folder is a skill, which then goes by its `name`, or it holds skills directly. Claude Code looks no deeper. */
function loadedSkills(reading: Reading, start: Node): Found[] {
  const own = skillIn(reading, start);
  if (own) {
    const name = /^name:\s*["']?([\w.-]+)["']?\s*$/m.exec(peekHeader(reading.tree, own.file))?.[1];
    return [{ ...own, stem: name ?? own.stem }];
  }
  if (!start.isFolder) return [];
  return reading.tree.list(start).flatMap((folder) => skillIn(reading, folder) ?? []);
}

/** Claude Code takes every Markdown file, a README too. Among commands, a folder with a SKILL.md is one skill. */
function loadedMarkdown(reading: Reading, start: Node, kind: MarkdownKind): Found[] {
  const { tree } = reading;
  const visit = (node: Node): Found[] => {
    if (node.isFolder) {
      const skill = kind === "command" ? skillIn(reading, node) : undefined;
      return skill ? [skill] : tree.list(node).flatMap(visit);
    }
    if (!/\.md$/i.test(node.name) || tree.files.stat(node.real)?.size === 0) return [];
    const path = node === start ? node.name : below(start.path, node.path);
    return [{ kind, file: node, stem: stemOf(path).replaceAll("/", ":") }];
  };
  return visit(start);
}

/** Where skills are looked for. Without `skills/` and without a list, that is the package's folder. */
function skillStarts(reading: Reading, { folder: home, manifest, entry }: ReadRequest): Node[] | undefined {
  const ofEntry = listedIn(reading, home, entry, "skills");
  // An entry's list adds to the others, as a manifest's does. But where its source is the path "./", it picks.
  const isMarketplaceRoot = home.path === "" && typeof entry?.data.source === "string";
  if (isMarketplaceRoot && ofEntry.length > 0 && !ofEntry.includes(home)) return ofEntry;
  const starts = [...foldersAt(reading, home, "skills"), ...listedIn(reading, home, manifest, "skills"), ...ofEntry];
  return starts.length > 0 || manifest?.data.skills ? starts : undefined;
}

/** `commands` as a map gives each command its name, its fields, and a file or a text. */
function mappedCommands(reading: Reading, home: Node, listing: Manifest, takesText: boolean): Found[] {
  const { tree, diagnostics } = reading;
  const { file, data } = listing;
  return Object.entries(data.commands ?? {}).flatMap(([stem, value]): Found | [] => {
    const { source, content, ...fields }: Manifest["data"] = isRecord(value) ? value : {};
    if (typeof source === "string") {
      const node = follow(tree, home.path, source, file, diagnostics);
      return node && !node.isFolder ? { kind: "command", file: node, stem, declared: { fields } } : [];
    }
    if (typeof content === "string" && takesText)
      return { kind: "command", file: tree.find(file) as Node, stem, declared: { fields, text: content } };
    const message = `commands.${stem}: expected a source${takesText ? " or a content" : ""}. The command is left out.`;
    diagnostics.push(diagnostic("invalid-config", message, { file, severity: "warning" }));
    return [];
  });
}

/** A manifest's list takes the place of the usual folder, even an empty list. An entry's adds to either. */
function markdownOf(reading: Reading, request: ReadRequest, kind: MarkdownKind, isExact: boolean): Found[] {
  const { folder: home, manifest, entry } = request;
  const key = `${kind}s`;
  const at = (start: Node): Found[] =>
    isExact ? loadedMarkdown(reading, start, kind) : findMarkdown(reading.tree, start, kind);
  const listed = (listing: Manifest | undefined): Found[] =>
    listing && kind === "command" && isRecord(listing.data.commands)
      ? mappedCommands(reading, home, listing, listing === manifest)
      : listedIn(reading, home, listing, key).flatMap(at);
  return [...(manifest?.data[key] ? listed(manifest) : foldersAt(reading, home, key).flatMap(at)), ...listed(entry)];
}

/** Warns of what lies where a plugin's skills do, in a form that Claude Code passes over. */
function reportUnloaded(reading: Reading, home: Node, searched: Found[], loaded: Found[]): void {
  const files = new Set(loaded.map(({ file }) => file.path));
  for (const skill of searched.filter((found) => !files.has(found.file.path) && looksLikeSkill(reading.tree, found)))
    reading.diagnostics.push(
      diagnostic(
        "entry-skipped",
        "Claude Code does not load this as a skill of the plugin, so it is not built as one.",
        {
          file: skill.file.path,
          severity: "warning",
          hint: `Make it skills/<name>/SKILL.md, or list its folder in the manifest. To build it as it is, add ${child(home.path, "skillc.yaml")}.`,
        },
      ),
    );
}

function reportConflict({ diagnostics }: Reading, { manifest, entry }: ReadRequest): void {
  const lists = ["skills", "commands", "agents", "hooks"].filter((key) => valuesOf(entry, key).length > 0);
  if (!manifest || entry?.data.strict !== false || lists.length === 0) return;
  const message = `Claude Code refuses the entry "${String(entry.data.name)}": it lists ${lists.join(" and ")} with strict: false, beside ${manifest.file}. It is built as a strict one.`;
  diagnostics.push(diagnostic("invalid-config", message, { file: entry.file, severity: "warning" }));
}

export function discover(reading: Reading, request: ReadRequest): Found[] {
  const { tree } = reading;
  const { folder: home, manifest, entry, otherPackages = [] } = request;
  const ownKind = manifest || entry ? undefined : kindOfFolder(home);
  if (ownKind && findSkills({ ...reading, home, skipped: new Set() }, home).every(({ folder }) => !folder))
    return findMarkdown(tree, home, ownKind);

  // With a skillc.yaml, a plugin is in skillc's own format too, which has categories, lone files and JSON skills.
  const isExact = isPlugin(request) && !hasConfig(tree, home.path) && !hasConfig(tree, "");
  const starts = manifest || entry ? skillStarts(reading, request) : undefined;
  // Entries may overlap, so a package in `skills/` can be a skill of this one too.
  const inner = otherPackages.filter((path) => !(entry && isWithin(child(home.path, "skills"), path)));
  const { skills: searched, readyMade } = skillsFrom(reading, home, starts ?? [home], inner);
  let skills = starts ? searched : withoutSamples(tree, home, searched);
  if (isExact) {
    const loaded = starts?.flatMap((start) => loadedSkills(reading, start)) ?? [skillIn(reading, home) ?? []].flat();
    const isMeant = ({ file }: Found): boolean =>
      starts?.some((start) => start !== home && isWithin(start.path, file.path)) ||
      !isSampleFolder(parentOf(below(home.path, file.path)));
    // A JSON skill can only be meant for skillc.
    loaded.push(...skills.filter((skill) => isMeant(skill) && /\.json$/i.test(skill.file.name)));
    reportUnloaded(reading, home, skills.filter(isMeant), loaded);
    reportConflict(reading, request);
    skills = loaded;
  } else if (!manifest && skills.length === 1 && skills[0]?.folder === home) return skills;

  return [
    ...skills,
    ...markdownOf(reading, request, "command", isExact),
    ...markdownOf(reading, request, "agent", isExact),
    ...readyMade,
  ];
}
