// Commits a folder to a branch with git's plumbing, so that the working tree and the index stay as they are.
import { join } from "node:path";
import { runTool, type ToolOptions, tryTool } from "../../launch/tool.ts";
import { fail } from "../../model/diagnostic.ts";

export interface TreeFile {
  path: string;
  isExecutable: boolean;
}

/** Every commit of ours ends in this trailer: the version, then the hash of its content. */
const TRAILER = "Skillc-Published";

export class Branch {
  readonly name: string;
  /** The parent of the next commit. */
  readonly tip: string | undefined;
  private readonly local: string | undefined;
  private readonly ref: string;
  private readonly options: ToolOptions;

  /** With `fetch`, the remote is asked for its state. Otherwise its last known state counts. */
  constructor(name: string, remote: string, fetch: boolean, options: ToolOptions) {
    this.name = name;
    this.ref = `refs/heads/${name}`;
    this.options = options;
    if (name.startsWith("-") || remote.startsWith("-") || this.ask("check-ref-format", this.ref) === undefined)
      fail("invalid-option", `"${name}" cannot name a branch of "${remote}".`);
    if (this.git(["worktree", "list", "--porcelain"]).split("\n").includes(`branch ${this.ref}`))
      fail("foreign-branch", `The branch ${name} is checked out.`);

    this.local = this.ask("rev-parse", "--verify", "--quiet", this.ref);
    const theirs = fetch
      ? this.fetch(remote)
      : this.ask("rev-parse", "--verify", "--quiet", `refs/remotes/${remote}/${name}`);
    const follows = (a: string, b: string): boolean => this.ask("merge-base", "--is-ancestor", b, a) !== undefined;
    this.tip = !theirs || (this.local && follows(this.local, theirs)) ? this.local : theirs;
    if (this.local && this.tip && !follows(this.tip, this.local)) {
      fail("foreign-branch", `The branch ${name} and that of ${remote} have diverged.`, {
        hint: `To start from the remote's, run: git branch -D ${name}`,
      });
    }
    if (this.tip && !this.git(["log", "-1", "--format=%B", this.tip, "--"]).includes(`\n${TRAILER}: `)) {
      fail("foreign-branch", `skillc did not make the last commit of ${name}, and publishing would replace its files.`);
    }
  }

  private git(args: string[], more: Partial<ToolOptions> = {}): string {
    return runTool("git", args, { ...this.options, ...more, env: { ...this.options.env, ...more.env } }).trimEnd();
  }

  private ask(...args: string[]): string | undefined {
    return tryTool("git", args, this.options)?.trim();
  }

  private fetch(remote: string): string | undefined {
    const [commit] = this.git(["ls-remote", remote, this.ref]).split("\t");
    if (commit) this.git(["fetch", "--quiet", "--no-tags", remote, this.ref]);
    return commit || undefined;
  }

  /** The hash of the content that was published under a version, at any time. */
  contentOf(version: string): string | undefined {
    const start = `${TRAILER}: ${version} `;
    return (
      this.tip &&
      this.git(["log", "--format=%B", this.tip, "--"])
        .split("\n")
        .find((line) => line.startsWith(start))
        ?.slice(start.length)
    );
  }

  /** Each file's mode and object, by path. With `store`, the objects go into the repository. */
  entriesOf(folder: string, files: TreeFile[], store: boolean): Map<string, string> {
    const input = files
      .map(({ path }) => `"${join(folder, path).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`)
      .join("");
    const objects = this.git(["hash-object", ...(store ? ["-w"] : []), "--no-filters", "--stdin-paths"], {
      input,
    }).split("\n");
    return new Map(
      files.map(({ path, isExecutable }, index) => [
        path,
        `${isExecutable ? "100755" : "100644"} blob ${objects[index]}`,
      ]),
    );
  }

  currentEntries(): Map<string, string> {
    const lines = this.tip
      ? this.git(["ls-tree", "-r", "-z", "--full-tree", this.tip]).split("\0").filter(Boolean)
      : [];
    return new Map(lines.map((line) => [line.slice(line.indexOf("\t") + 1), line.slice(0, line.indexOf("\t"))]));
  }

  /** Makes the commit. No branch points at it yet. */
  commit(entries: Map<string, string>, subject: string, version: string, contentHash: string, scratch: string): string {
    const index = {
      env: { GIT_INDEX_FILE: join(scratch, "index") },
      cwd: this.git(["rev-parse", "--absolute-git-dir"]),
    };
    this.git(["-c", "core.splitIndex=false", "update-index", "-z", "--index-info"], {
      ...index,
      input: [...entries].map(([path, entry]) => `${entry}\t${path}\0`).join(""),
    });
    // A CI runner often has no identity.
    const identity = this.ask("var", "GIT_COMMITTER_IDENT")
      ? []
      : ["-c", "user.name=skillc", "-c", "user.email=skillc@localhost"];
    const input = `${subject}\n\n${TRAILER}: ${version} ${contentHash}\n`;
    return this.git(
      [...identity, "commit-tree", this.git(["write-tree"], index), ...(this.tip ? ["-p", this.tip] : [])],
      { input },
    );
  }

  /** Pushes a commit to the remote's branch, never by force. */
  push(remote: string, commit: string): void {
    this.git(["push", "--quiet", remote, `${commit}:${this.ref}`]);
  }

  /** Points the local branch at a commit. Fails if the branch has moved since we read it. */
  moveTo(commit: string): void {
    if (commit !== this.local) this.git(["update-ref", this.ref, commit, this.local ?? ""]);
  }
}
