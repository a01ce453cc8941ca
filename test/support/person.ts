import { codesOf, skillc } from "./compile.ts";
import { folder } from "./files.ts";
import { commitAll, GIT_ENV, git } from "./git.ts";

export const ALL_TARGETS = ["-t", "claude,codex,gemini"];

/** Runs the binary in a folder, and gives its JSON result with the exit status and the codes of its errors. */
export async function command(cwd, args, env = {}) {
  const { status, stdout, stderr } = await skillc([...args, "--json"], {
    cwd,
    env: { ...GIT_ENV, HOME: folder({}, "home"), ...env },
  });
  if (!stdout) throw new Error(stderr);
  const result = JSON.parse(stdout);
  return { ...result, status, errors: codesOf(result, "error"), codes: codesOf(result) };
}

/** A repository with these files in its one commit. */
export function committed(files, name = "project") {
  const cwd = folder({ "README.md": "Ours\n" }, name);
  git(cwd, "init");
  commitAll(cwd, files);
  return cwd;
}

export function hooksFile(command, event = "PreToolUse") {
  return JSON.stringify({ hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } });
}

export function serversFile(mcpServers) {
  return JSON.stringify({ mcpServers });
}
