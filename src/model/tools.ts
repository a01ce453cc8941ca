/** Splits a list at commas and spaces. Brackets keep an entry such as `Bash(git add *)` whole. */
export function splitList(text: string, atSpaces: boolean): string[] {
  const entries: string[] = [];
  let depth = 0;
  let start = 0;
  for (let index = 0; index <= text.length; index++) {
    const character = text[index];
    if (character === "(" || character === "{") depth++;
    else if (character === ")" || character === "}") depth = Math.max(0, depth - 1);
    else if (character === undefined || (depth === 0 && (atSpaces ? /[\s,，、]/ : /[\n,，、]/).test(character))) {
      entries.push(text.slice(start, index).trim());
      start = index + 1;
    }
  }
  return entries.filter(Boolean);
}

/** `Bash(git *)` is the tool `Bash` with the scope `git *`. A scope of `*` is no scope. */
export function parseTool(entry: string): { name: string; scope?: string } {
  const open = entry.indexOf("(");
  if (open < 0 || !entry.endsWith(")")) return { name: entry };
  const scope = entry.slice(open + 1, -1).trim();
  return { name: entry.slice(0, open), scope: scope === "*" || scope === "" ? undefined : scope };
}

export type Risk = "read" | "execute" | "write";

const TOOLS: Record<Risk, string> = {
  read: "Read Glob Grep LS LSP NotebookRead WebFetch WebSearch TodoRead TodoWrite AskUserQuestion BashOutput ToolSearch EnterPlanMode ExitPlanMode TaskCreate TaskGet TaskList TaskOutput TaskUpdate",
  execute:
    "Bash PowerShell Monitor KillShell KillBash TaskStop Agent Task Skill SlashCommand SendMessage TeamCreate TeamDelete Workflow",
  write: "Write Edit MultiEdit NotebookEdit",
};

/** The tools that a source can name. */
export const TOOL_RISKS = new Map(
  Object.entries(TOOLS).flatMap(([risk, names]) => names.split(" ").map((name) => [name, risk as Risk] as const)),
);
