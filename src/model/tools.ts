// The tools that a source can name.

/** `Bash(git *)` is the tool `Bash` with the scope `git *`. A scope of `*` is no scope. */
export function parseTool(entry: string): { name: string; scope?: string } {
  const open = entry.indexOf("(");
  if (open < 0 || !entry.endsWith(")")) return { name: entry };
  const scope = entry.slice(open + 1, -1).trim();
  return { name: entry.slice(0, open), scope: scope === "*" || scope === "" ? undefined : scope };
}

export type Risk = "read" | "execute" | "write";

export const WRITING_TOOLS = ["Edit", "Write", "MultiEdit", "NotebookEdit"];

const TOOLS: Record<Risk, string> = {
  read: "Read Glob Grep LS LSP NotebookRead WebFetch WebSearch TodoRead TodoWrite AskUserQuestion BashOutput ToolSearch EnterPlanMode ExitPlanMode TaskCreate TaskGet TaskList TaskOutput TaskUpdate",
  execute:
    "Bash PowerShell Monitor KillShell KillBash TaskStop Agent Task Skill SlashCommand SendMessage TeamCreate TeamDelete Workflow",
  write: WRITING_TOOLS.join(" "),
};

/** The tools that a source can name. */
export const TOOL_RISKS = new Map(
  Object.entries(TOOLS).flatMap(([risk, names]) => names.split(" ").map((name) => [name, risk as Risk] as const)),
);
