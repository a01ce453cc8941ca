// Reads evals/*.yaml.
import * as z from "zod/mini";
import { attempt, type Diagnostic, fail } from "../../model/diagnostic.ts";
import { flag, record, text, words } from "../../model/forms.ts";
import type { Loaded } from "../../pipeline.ts";
import { parseYamlFile } from "../../read/config.ts";
import { isRecord, unique } from "../../util/collections.ts";
import { child, lineage, parentOf } from "../../util/paths.ts";

const FORMAT = 1;

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const CHECK = {
  contains: z.optional(text),
  notContains: z.optional(text),
  regex: z.optional(text.check(z.refine(isPattern, "is not a regular expression"))),
  json: z.optional(z.unknown()),
  script: z.optional(text),
};

const check = record(CHECK).check(z.refine((fields) => Object.keys(fields).length > 0, "is empty"));

const CASE = {
  name: z.optional(text),
  prompt: text,
  triggers: z.optional(words),
  notTriggers: z.optional(words),
  skill: z.optional(text),
  shouldTrigger: z.optional(flag),
  checks: z.optional(z.array(check)),
  targets: z.optional(words),
  files: z.optional(z.record(z.string().check(z.regex(/^(?![/\\]|\w:)(?!(.*[/\\])?\.\.([/\\]|$))./)), text)),
};

/** A file is `cases:` with a list, a bare list, or one case. */
const schema = z.pipe(
  z.transform((value: unknown) =>
    Array.isArray(value)
      ? { cases: value }
      : isRecord(value) && !Object.keys(value).some((key) => /^cases$/i.test(key))
        ? { cases: [{ ...value, format: null }] }
        : value,
  ),
  record({ format: z.optional(z.unknown()), cases: z.array(record(CASE)) }),
);

export interface Check {
  contains?: string;
  notContains?: string;
  regex?: string;
  json?: unknown;
  script?: string;
}

export interface Case {
  name: string;
  file: string;
  prompt: string;
  /** Whether each of these skills must trigger, or must not. */
  expected: Map<string, boolean>;
  checks: Check[];
  targets?: string[];
  /** The files of the workspace at the start of a run, by path. */
  files: Record<string, string>;
}

export function readCases({ source, tree }: Loaded, diagnostics: Diagnostic[]): Case[] {
  const parents = unique([
    "",
    ...source.packages.flatMap((pkg) => [pkg.folder, ...pkg.skills.flatMap(({ folder }) => folder ?? [])]),
  ]);
  const nodes = parents
    .flatMap((parent) => tree.find(child(parent, "evals")) ?? [])
    .flatMap((folder) => (folder.isFolder ? tree.list(folder) : []));
  return nodes
    .filter(({ name, isFolder }) => !isFolder && /\.ya?ml$/i.test(name))
    .flatMap(
      (node) =>
        attempt(diagnostics, () => {
          const file = node.path;
          const { cases } = parseYamlFile(tree.text(node), file, "invalid-case", FORMAT, schema, [
            ...Object.keys(CASE),
            ...Object.keys(CHECK),
          ]);
          return cases.map(
            (
              {
                name,
                prompt,
                triggers = [],
                notTriggers = [],
                skill,
                shouldTrigger = true,
                checks = [],
                targets,
                files = {},
              },
              index,
            ): Case => {
              const pairs = [
                ...triggers.map((id) => [id, true] as const),
                ...notTriggers.map((id) => [id, false] as const),
                ...(skill ? [[skill, shouldTrigger] as const] : []),
              ];
              const title = name ?? `${node.name.replace(/\.\w+$/, "")}${cases.length > 1 ? ` ${index + 1}` : ""}`;
              if (pairs.length + checks.length === 0)
                fail("invalid-case", `"${title}" names no skill and has no check, so it cannot fail.`, { file });
              const expected = new Map(pairs);
              if (pairs.some(([id, mustTrigger]) => expected.get(id) !== mustTrigger))
                fail("invalid-case", `"${title}" wants one skill both to trigger and not to.`, { file });
              const clash = Object.keys(files).find((path) =>
                lineage(parentOf(path)).some((folder) => folder in files),
              );
              if (clash) fail("invalid-case", `In "${title}", ${clash} lies inside another file.`, { file });
              return { name: title, file, prompt, expected, checks, targets, files };
            },
          );
        }) ?? [],
    );
}
