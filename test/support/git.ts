import { execFileSync } from "node:child_process";
import fs from "fs-extra";
import { folder, put } from "./files.ts";

/** No config of this machine's applies. */
export const GIT_ENV = { PATH: process.env.PATH, HOME: folder({}, "home"), GIT_CONFIG_NOSYSTEM: "1" };

export function git(cwd, ...args) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"];
  return execFileSync("git", [...identity, ...args], { cwd, env: GIT_ENV, encoding: "utf8", stdio: "pipe" }).trim();
}

export function commitAll(cwd, files = {}) {
  put(cwd, files);
  git(cwd, "add", "-A");
  git(cwd, "commit", "-m", "Change");
  return git(cwd, "rev-parse", "HEAD");
}

/** A repository with one commit, of files or of a copy of a folder, and a bare one as its origin. */
export function repository(input) {
  const source = folder(typeof input === "string" ? {} : input);
  if (typeof input === "string") fs.copySync(input, source);
  const remote = folder({}, "remote.git");
  git(remote, "init", "--bare");
  git(source, "init");
  git(source, "remote", "add", "origin", remote);
  commitAll(source);
  return { source, remote };
}

export function clone(remote, branch) {
  const copy = folder({}, "clone");
  git(copy, "clone", "--branch", branch, remote, ".");
  return copy;
}
