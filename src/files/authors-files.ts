// What lies at the top of a package for its author's sake, and is no part of the package.
import type { ClientNames } from "./tree.ts";

const FOR_SKILLC = /^(evals|skillc\.(ya?ml|lock))$/;
/** The files of the author's editor, version control and CI. Some of them hold logins. */
const TOOL_FILE =
  /^\.(git.*|hg.*|svn|jj|idea|vscode|zed|devcontainer|circleci|husky|changeset|cache|venv|tox|\w+_cache|yarn.*|terraform|aws|ssh|gnupg|kube|docker|secrets?|dev\.vars.*|pgpass|mcp\.json|cursor|opencode|windsurf|worktrees)$/;

export function isAuthorsFile(name: string, { settings }: ClientNames): boolean {
  return FOR_SKILLC.test(name) || TOOL_FILE.test(name) || settings.includes(name);
}
