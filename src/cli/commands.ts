// The command line as data. Each command's code loads only when it runs.
import { ADAPTERS } from "../compile/targets.ts";
import type { Action } from "./flags.ts";

type Option = [flag: string, description: string];

export interface Command {
  usage: string;
  description: string;
  options: Option[];
  load(): Promise<{ run: Action }>;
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
const STRICT: Option = ["--strict", "Fail on warnings too"];
const FORCE: Option = ["--force", "Replace files that skillc did not write, or that were edited by hand"];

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
      ["--check", "Write nothing, and fail if the output is out of date"],
      STRICT,
      FORCE,
    ],
    load: () => import("./build.ts"),
  },
  {
    usage: "list [source]",
    description: "Show what a source holds, and for which targets",
    options: [TARGET],
    load: () => import("./list.ts"),
  },
];
