// The README and the index of a published tree.

import readme from "../../../templates/published-readme.hbs";
import type { Adapter } from "../../adapter.ts";
import { printJson } from "../../emit/print.ts";
import type { Source } from "../../model/package.ts";
import type { Plan, PlannedFile } from "../../model/plan.ts";
import { groupBy } from "../../util/collections.ts";
import { parentOf } from "../../util/paths.ts";
import { commandLine } from "../../util/shell.ts";
import { count, harmless, oneLine, shorten } from "../../util/wording.ts";
import { isBuiltAs } from "../shared/exposure.ts";

export const INDEX_FILE = "skillc-index.json";
export const INDEX_FORMAT = 1;

export interface Variant {
  adapter: Adapter;
  plan: Plan;
}

/** Escapes an author's text for Markdown. */
function markdown(text: string | undefined): string {
  return harmless(oneLine(text ?? "")).replace(/[\\`*_[\]<>|&~]|^[#+=-]/g, "\\$&");
}

function cloneUrl(repository: string): string {
  const short = /^(?:github:)?([\w.-]+\/[\w.-]+)$/.exec(repository)?.[1];
  const url = short ? `https://github.com/${short}` : harmless(oneLine(repository)).replace(/^git\+/, "");
  return url.endsWith(".git") ? url : `${url.replace(/\/$/, "")}.git`;
}

function indexOf({ metadata, packages }: Source, variants: Variant[], contentHash: string) {
  const exposures = variants.flatMap(({ adapter, plan }) =>
    plan.exposed.filter(({ skill }) => !skill.runs).map((exposure) => ({ ...exposure, target: adapter.id })),
  );
  const byFile = groupBy(exposures, ({ skill }) => `${skill.package} ${skill.file}`);
  return {
    format: INDEX_FORMAT,
    name: metadata.name,
    version: metadata.version,
    description: metadata.description,
    contentHash,
    targets: variants.map(({ adapter }) => adapter.id),
    packages: packages.map(({ name, description, skills, agents, hooks, servers }) => ({
      name,
      description,
      skills: [...skills, ...agents].flatMap(({ id, name: displayName, description, kind, tags, file }) => {
        const built = (byFile.get(`${name} ${file}`) ?? []).filter(({ skill }) => isBuiltAs(skill, id));
        const targets = Object.fromEntries(built.map(({ target, name, path }) => [target, { name, path }]));
        return built.length > 0 ? { id, name: displayName, description, kind, tags, targets } : [];
      }),
      hooks: hooks.length,
      servers: servers.map((server) => server.name),
    })),
  };
}

export async function catalogueFiles(
  source: Source,
  variants: Variant[],
  contentHash: string,
  branch: string | undefined,
): Promise<PlannedFile[]> {
  const index = indexOf(source, variants, contentHash);
  const { name, repository } = source.metadata;
  const origin = repository ? { location: cloneUrl(repository), branch } : { location: "./" };
  const clients = await Promise.all(
    variants.map(async ({ adapter, plan }) => ({
      title: adapter.title,
      commands: (await adapter.target())
        .installCommands({ name, packages: plan.packages, ...origin })
        .map((words) => commandLine({}, words, "posix")),
      folder: parentOf(parentOf(plan.exposed[0]?.path ?? "")),
      notes: plan.advice,
    })),
  );
  const packages = index.packages.map((pkg) => ({
    name: pkg.name,
    description: pkg.description === index.description ? undefined : markdown(pkg.description),
    rows: pkg.skills.map((skill) => ({
      ...skill,
      clients: Object.keys(skill.targets).join(", "),
      description: markdown(shorten(skill.description, 300)),
    })),
    programs: [
      pkg.hooks > 0 ? count(pkg.hooks, "hook") : [],
      pkg.servers.length > 0 ? count(pkg.servers.length, "MCP server") : [],
    ]
      .flat()
      .join(" and "),
  }));
  return [
    {
      path: "README.md",
      content: readme({
        ...index,
        description: markdown(index.description),
        hasLocation: Boolean(repository),
        clients,
        packages,
      }),
      owner: "",
    },
    { path: INDEX_FILE, content: printJson(index), owner: "" },
  ];
}
