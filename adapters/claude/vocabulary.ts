import type { Vocabulary } from "../../src/model/vocabulary.ts";

export const vocabulary: Vocabulary = {
  askUser: {
    words: ["AskUserQuestion"],
    advice: "Use `AskUserQuestion` if you have it. If not, ask in your reply, and wait.",
  },
  taskList: {
    words: ["TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate"],
    toolWords: ["TaskList", "TaskGet"],
    advice: "Use your task list if you have one. If not, keep a checklist in your replies.",
  },
  planMode: {
    words: ["EnterPlanMode", "ExitPlanMode"],
    advice: "Show your plan, and change nothing until the user agrees.",
  },
  startSubagent: {
    words: ["subagent_type"],
    toolWords: ["Task", "Agent", "Explore", "general-purpose"],
    advice: "Use `Agent`, with the subagent's name as `subagent_type`. The general one is `general-purpose`.",
  },
  otherTool: {
    words: ["ToolSearch", "TeamCreate", "TeamDelete"],
    toolWords: ["Workflow", "SendMessage", "LSP", "Monitor"],
  },
  loadSkill: { words: ["SlashCommand"], toolWords: ["Skill"], advice: "Use `Skill`." },
  shell: { words: ["BashOutput", "KillShell", "run_in_background"], toolWords: ["Bash"], advice: "Use `Bash`." },
  readFile: { toolWords: ["Read"], advice: "Use `Read`." },
  writeFile: {
    words: ["MultiEdit", "NotebookEdit"],
    toolWords: ["Write", "Edit"],
    advice: "Use `Edit`, or `Write` for a whole file.",
  },
  findFiles: { toolWords: ["Grep", "Glob", "LS"], advice: "Search with grep or find in `Bash`." },
  fetchPage: { words: ["WebFetch"], advice: "Use `WebFetch`." },
  searchWeb: { words: ["WebSearch"], advice: "Use `WebSearch`." },
  serverTool: { words: ["mcp__", "mcp__plugin_"] },
  instructionsFile: { words: ["CLAUDE.md"], advice: "Your file of standing instructions is CLAUDE.md." },
  clientFolder: {
    words: [".claude/"],
    advice: "A file that the text keeps or looks for there stays there. Your own settings and skills are in .claude/.",
  },
  fileMention: {},
  typedCommand: {},
  qualifiedName: {},
  compact: { words: ["/compact"], advice: "The user types /compact." },
  clientName: { words: ["Claude"], advice: "Where that is who does the task, it means you." },
};
