// The command line as data. Each command's code loads only when it runs.
import { ADAPTERS } from "../registry.ts";
import type { Action } from "./flags.ts";

type Option = [flag: string, description: string];

export interface Command {
  usage: string;
  description: string;
  options: Option[];
  load(): Promise<Action>;
}

const TARGET: Option = [
  "-t, --target <name>",
  `${ADAPTERS.map(({ id }) => id).join(", ")}. Repeat it, or give a comma list`,
];
const TARGETS: Option[] = [
  TARGET,
  ...ADAPTERS.flatMap(({ id, options = [] }) =>
    options.map(
      ({ name, values, description }): Option => [`--${id}-${name} <${name}>`, `${description}: ${values.join(", ")}`],
    ),
  ),
];
const CHECK: Option = ["--check", "Write nothing, and fail if the output is out of date"];
const DRY_RUN: Option = ["--dry-run", "Show what would change"];
const GLOBAL: Option = ["-g, --global", "The user's client folders, not the project's"];
const YES: Option = [
  "-y, --yes",
  "Accept the hooks, servers and pre-approved tools of a remote source. An install also records a client's trust in its hooks",
];
const SOURCE: Option = ["-s, --source <source>", "Where the skill is (default: the current folder)"];
const LIMITS: Option[] = [
  ["--timeout <seconds>", "For each run of a client (default: 600)"],
  ["--concurrency <count>", "How many clients run at once (default: 4)"],
];
const STRICT: Option = ["--strict", "Fail on warnings too"];
const FORCE: Option = ["--force", "Replace files that skillc did not write, or that were edited by hand"];

const SELECTION: Option[] = [
  ["--skill <id>", "Only these skills. Repeat it, or give a comma list"],
  ["--tag <tag>", "Only skills with one of these tags"],
];

export const GLOBAL_OPTIONS: Option[] = [
  ["--json", "Print one JSON object"],
  ["--verbose", "Show notes, and every repeat of a diagnostic"],
];

export const COMMANDS: Command[] = [
  {
    usage: "build [source]",
    description: "Compile a source into one folder for each target",
    options: [
      ...TARGETS,
      ["-o, --out <dir>", "Where the targets' folders go (default: dist)"],
      ["--watch", "Build again whenever the source changes"],
      CHECK,
      STRICT,
      FORCE,
    ],
    load: async () => (await import("./build.ts")).run,
  },
  {
    usage: "list [source]",
    description: "Show what a source holds, and for which targets",
    options: [
      TARGET,
      ["--files", "Show what a build does with each file, and why it skips one"],
      ["--installed", "Show the installed packages instead"],
      GLOBAL,
    ],
    load: async () => (await import("./list.ts")).run,
  },
  {
    usage: "home [...sources]",
    description: "Make an isolated home for one session, and print how to use it",
    options: [
      ...TARGETS,
      ...SELECTION,
      YES,
      ["--shell <shell>", "posix or powershell"],
      ["--prune", "Clear the homes that nothing uses any more"],
      ["--remove <path>", "Clear this home"],
    ],
    load: async () => (await import("./home.ts")).run,
  },
  {
    usage: "run [...sources]",
    description: "Run a client in an isolated home. Its own arguments follow --",
    options: [...TARGETS, ...SELECTION, YES],
    load: async () => (await import("./run.ts")).run,
  },
  {
    usage: "verify [source]",
    description: "Ask the real clients what they load. It needs no account",
    options: [...TARGETS, ...SELECTION],
    load: async () => (await import("./verify.ts")).run,
  },
  {
    usage: "publish [source]",
    description: "Make one tree that each client installs with its own command. --version <version> stamps it",
    options: [
      ...TARGETS,
      ["-o, --out <dir>", "Where the tree goes (default: dist/publish, or nowhere with --branch)"],
      ["--version <version>", "The version to stamp (default: the config's, else the git tag)"],
      ["--archives", "Add zip archives for each target and each skill, and SHA256SUMS"],
      ["--branch <name>", "Commit the tree to this branch"],
      ["--push", "Push that branch"],
      ["--remote <name>", "Where to push (default: origin)"],
      DRY_RUN,
      CHECK,
      STRICT,
      FORCE,
    ],
    load: async () => (await import("./publish.ts")).run,
  },
  {
    usage: "install [source]",
    description: "Compile a source into the project's client folders. With no source, install what skillc.lock pins",
    options: [
      ...TARGETS,
      ...SELECTION,
      GLOBAL,
      ["--frozen", "Install exactly what skillc.lock says, or fail"],
      YES,
      DRY_RUN,
      FORCE,
    ],
    load: async () => (await import("./install.ts")).runInstall,
  },
  {
    usage: "update [...packages]",
    description: "Fetch and compile installed packages again",
    options: [GLOBAL, YES, DRY_RUN, FORCE],
    load: async () => (await import("./install.ts")).runUpdate,
  },
  {
    usage: "uninstall <...packages>",
    description: "Remove all that packages installed",
    options: [GLOBAL, DRY_RUN, FORCE],
    load: async () => (await import("./install.ts")).runUninstall,
  },
  {
    usage: "init [skill]",
    description: "Scaffold a skills repository, or add a skill to one",
    options: [["--dir <folder>", "The repository's folder (default: the current one)"]],
    load: async () => (await import("./init.ts")).run,
  },
  {
    usage: "check [source]",
    description: "Find what would fail in silence, and show the cost in context",
    options: [
      ...TARGETS,
      ["--format <format>", "text, json, github or sarif"],
      ["--fix", "Make the safe repairs first"],
      STRICT,
    ],
    load: async () => (await import("./check.ts")).run,
  },
  {
    usage: "render <skill> [...input]",
    description: "Print a skill's prompt, with its input and each --variable=value filled in",
    options: [SOURCE, ...TARGETS],
    load: async () => (await import("./render.ts")).run,
  },
  {
    usage: "exec <skill> [...input]",
    description: "Run a skill or an orchestration without a terminal, and print the answer. Input may come from stdin",
    options: [SOURCE, ...TARGETS, ...LIMITS, YES],
    load: async () => (await import("./exec.ts")).run,
  },
  {
    usage: "eval [source]",
    description: "Run the cases of evals/*.yaml on each client, with your own login",
    options: [
      ...TARGETS,
      ["--runs <count>", "Runs of each case on each client (default: 1)"],
      ["--threshold <share>", "The share of runs that must pass, from 0 to 1 (default: 1)"],
      ["--case <text>", "Only cases whose names hold this text"],
      ["--html <file>", "Write a page with the answers side by side"],
      ["--junit <file>", "Write a JUnit report"],
      ["--dry-run", "Only say how many runs there would be"],
      ...LIMITS,
      YES,
    ],
    load: async () => (await import("./eval.ts")).run,
  },
];
