// Says where a file that git ignores is left out although the package needs it.

import { segmentsOf } from "../body/segments.ts";
import { hasSecretName } from "../files/secrets.ts";
import type { Node, SourceTree } from "../files/tree.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import type { Package } from "../model/package.ts";
import { below, isWithin } from "../util/paths.ts";
import { allHooks, allVariants } from "../util/variants.ts";
import { textOfProgram } from "./program-files.ts";

/** A component that is ignored as a whole, so that nothing is left to name it. */
const COMPONENT = /(^|\/)(\.mcp\.json|hooks\.json|SKILL\.md|(skills|commands|agents)\/[^/.][^/]*)$/;

const SECRET_ADVICE = "It may hold a secret, so keep it out of git. If its values are needed, pass them as variables.";

/** An ignored file is never read, so its name has to tell. */
const HINTS_AT_SECRET = /\.(pem|key)$|(secret|cred(ential)?|password|token|key)s?(\.(txt|json|ya?ml|toml|ini)|\/)?$/i;

/** Replaces the usual advice to commit a missing file. A folder's path ends in a slash. */
export function adviceIfSecret(tree: SourceTree, path: string): { hint?: string } {
  return hasSecretName(path, tree.clientNames.logins) || HINTS_AT_SECRET.test(path) ? { hint: SECRET_ADVICE } : {};
}

/** Whether a text names a file or a folder. A script imports a file without its ending. */
export function namesNode(text: string, { name, isFolder }: Node, isCode: boolean): boolean {
  const word = isCode && /\.(py|[cm]?[jt]s)$/.test(name) ? name.replace(/\.\w+$/, "") : name;
  const after = isFolder && !isCode ? "/" : "(?![\\w-])";
  return text.includes(word) && new RegExp(`(?<![\\w.-])${word.replace(/[^\w]/g, "\\$&")}${after}`).test(text);
}

/** The text of each hook and server, with that of the scripts that they name. */
export function programTexts(tree: SourceTree, pkg: Package): [user: string, text: string][] {
  return [
    ...allHooks(pkg).map(({ event, handler }): [string, string] => [
      `The ${event} hook`,
      textOfProgram(tree, pkg.folder, handler),
    ]),
    ...pkg.servers.map(({ name, config }): [string, string] => [
      `The server ${name}`,
      textOfProgram(tree, pkg.folder, config),
    ]),
  ];
}

function userOf(node: Node, pkg: Package, programs: [string, string][]): string | undefined {
  const program = pkg.files.length > 0 ? programs.find(([, text]) => namesNode(text, node, true)) : undefined;
  if (program) return program[0];
  const inPackage = below(pkg.folder, node.path);
  const skill = allVariants(pkg).find((candidate) => {
    const isOwn = candidate.folder !== undefined && isWithin(candidate.folder, node.path);
    return segmentsOf(candidate).some((segment) =>
      segment.kind === "packageDir"
        ? isWithin(inPackage, segment.path)
        : isOwn && "text" in segment && namesNode(segment.text, node, false),
    );
  });
  return skill && `The text of ${skill.id}`;
}

export function reportIgnored(tree: SourceTree, packages: Package[]): Diagnostic[] {
  const { ignored } = tree;
  const programs = new Map(ignored.length > 0 ? packages.map((pkg) => [pkg, programTexts(tree, pkg)]) : []);
  return ignored.flatMap((node) => {
    const owners = packages.filter(({ folder }) => isWithin(folder, node.path));
    const user = owners.map((pkg) => userOf(node, pkg, programs.get(pkg) ?? [])).find(Boolean);
    const isComponent = COMPONENT.test(node.path);
    const message = `Git ignores ${node.name}, so it does not ship.${user ? ` ${user} names it.` : ""}`;
    const advice = adviceIfSecret(tree, node.isFolder ? `${node.path}/` : node.path);
    return user || isComponent ? diagnostic("ignored-file", message, { file: node.path, ...advice }) : [];
  });
}
