// Which calls a hook is for: its `matcher` and its `if`.

import { skill } from "../support/files.ts";
import { bash, both, command, edit, hook, on, put, REFUSE, read, SERVER, shellPatch, write } from "./kit.ts";

const when = (rule, calls, more = {}) => ({
  title: `\`if: ${rule}\``,
  ...hook("PreToolUse", REFUSE, { if: rule }),
  calls,
  ...more,
});
const lines = (...all) => all.map(bash);
const writes = (...names) => names.map(write);
const forTool = (matcher, script = REFUSE) => both(hook("PreToolUse", script, { matcher }), { files: SERVER });
const FILE_GUARD = hook("PreToolUse", `grep -q '"file_path":"[^"]*/locked/' && { ${REFUSE}; }; exit 0`, {
  matcher: "Write|Edit",
});
const LOCKED = { "locked/notes": "old\n" };

export const MATCHING = [
  when("Write(~/vault/**)", writes("~/vault/key", "vault/key")),
  when("Write(*.[ch])", writes("a.c", "lib/b.h", "c.o")),
  when("Write(key?.txt)", writes("key1.txt", "key12.txt")),
  when("Write(*.lock)", writes("a.lock", "B.LOCK", "a.lock.md", "~/vault/c.lock")),
  when("Write(src/**)", writes("src/a", "src/deep/b", "lib/src/c", "lib/../src/d")),
  when("Write(/build)", writes("build/a", "lib/build/b")),
  when("Write(//**/secret)", writes("secret", "secrets")),
  when("Edit(*.md)", [read("a.md"), read("a.txt"), edit("a.md", "old", "new"), edit("a.txt", "old", "new")], {
    project: { "a.md": "old\n", "a.txt": "old\n" },
  }),
  when("Write(locked/**)", writes("link/a", "b"), {
    title: "`if: Write(locked/**)`, through a link",
    project: { ...LOCKED, link: { link: "locked" } },
  }),
  when(
    "Bash(touch x*)",
    lines("touch  x1", "touch 'x2'", "touch y", "true && touch x3", "true\ntouch x4", "A=1 touch x5"),
  ),
  when(
    "Bash(git commit *)",
    lines(
      'echo "then git commit it" > a',
      "touch b; git commit",
      "touch c # git commit -m x",
      "touch d; git commitx; true",
    ),
  ),
  when(
    "Bash(touch:*)",
    lines(
      "timeout 5 touch a",
      "env A=1 touch b",
      "(touch c)",
      "if true; then touch d; fi",
      "echo touch > e",
      "echo f | xargs touch",
    ),
  ),
  when(
    "Bash(touch no*)",
    lines("touch $(echo no1)", 'f=no2; touch "$f"', "echo $(touch no3)", "{ touch no4; }", "touch yes"),
    { title: "`if: Bash(touch no*)`, on words that are computed" },
  ),
  when("Bash(echo open\\(*)", lines("echo 'open(a)' > a", "echo open > b")),
  when("Bash(* --force)", lines("touch -- a --force", "touch -- --force b")),
  when("Bash(touch a)", lines("touch a", "touch a b")),
  when("Read(*.key)", [read("a.key")], {
    project: { "a.key": "MARK-SECRET" },
    differs: { codex: { says: "There is no tool like Read", instead: { seen: ["MARK-SECRET"] } } },
  }),
  { title: "`if` on an event with no tool", ...hook("UserPromptSubmit", "touch fired", { if: "Bash(*)" }), calls: [] },
  {
    title: "`if` with a server's tool",
    ...both(hook("PreToolUse", REFUSE, { if: "mcp__plugin_pack_my-store__put-x" }), { files: SERVER }),
    calls: [put("a"), bash("touch b")],
  },
  {
    title: "A matcher that is a list",
    ...hook("PreToolUse", REFUSE, { matcher: "Write, Edit" }),
    calls: [write("a"), bash("touch b")],
  },
  {
    title: "A matcher that is a pattern",
    ...hook("PreToolUse", REFUSE, { matcher: "^Ba.h$" }),
    calls: [write("a"), bash("touch b")],
  },
  {
    title: "A matcher for a server's tool with a hyphen",
    ...forTool("mcp__plugin_pack_my-store__put-x"),
    calls: [put("a"), bash("touch b")],
  },
  {
    title: "A pattern for a server's tool with a hyphen",
    ...forTool("mcp__.*__put-.*"),
    calls: [put("a"), bash("touch b")],
  },
  {
    title: "A pattern for all of the plugin's servers",
    ...forTool("mcp__plugin_pack_.*"),
    calls: [put("a"), bash("touch b")],
  },
  {
    title: "A script that names a server's tool with a hyphen",
    ...forTool("mcp__.*", `grep -q '"mcp__plugin_pack_my-store__put-x"' && exit 2; exit 0`),
    calls: [put("a")],
  },
  {
    title: "A matcher for a tool that the client lacks",
    ...hook("PreToolUse", REFUSE, { matcher: "Bash|Web.*|ExitPlanMode" }),
    calls: [bash("touch a")],
    differs: {
      codex: { says: "sees no call of WebFetch or WebSearch or ExitPlanMode" },
      gemini: { says: "sees no call of ExitPlanMode" },
    },
  },
  {
    title: "A guard on the loading of a skill",
    ...both(hook("PreToolUse", `grep -q '"skill":"pack:secret"' && { ${REFUSE}; }; exit 0`, { matcher: "Skill" }), {
      files: { "skills/secret/SKILL.md": skill("secret", "MARK-SECRET") },
    }),
    calls: [
      (target, { plugin }) =>
        ({
          claude: { name: "Skill", input: { skill: plugin ? "pack:secret" : "secret" } },
          codex: bash("true")(target),
          gemini: { name: "activate_skill", input: { name: "secret" } },
        })[target],
    ],
    differs: { codex: { says: "There is no tool like Skill", instead: { seen: [] } } },
  },
  {
    title: "Two guards, of which one refuses",
    hooks: { PreToolUse: ["exit 0", "exit 2"].flatMap((line) => command(line).hooks.PreToolUse) },
    calls: [bash("touch a")],
  },
  {
    title: "A file that Codex's shell patches after a `cd`",
    ...FILE_GUARD,
    project: LOCKED,
    calls: ["cd locked && ", "cd locked\n", "cd locked; ", 'd=locked; cd "$d" && '].map((before, index) =>
      on({ codex: shellPatch(before, `a${index}`) }, write(`locked/a${index}`)),
    ),
  },
  { title: "A plain patch in Codex's shell", ...FILE_GUARD, calls: [on({ codex: shellPatch("", "a") }, write("a"))] },
  {
    title: "A command that Codex types into a running shell",
    ...hook("PreToolUse", `grep -q 'touch no' && exit 2; exit 0`, { matcher: "Bash" }),
    calls: [
      on(
        { codex: () => ({ name: "exec_command", input: { cmd: "cat | sh", tty: true, yield_time_ms: 500 } }) },
        bash("true"),
      ),
      on(
        {
          codex: (_, { sent }) => ({
            name: "write_stdin",
            input: {
              session_id: Number(/session(?: ID |_id":)(\d+)/.exec(sent)?.[1] ?? 1),
              chars: "touch no\n",
              yield_time_ms: 500,
            },
          }),
        },
        bash("touch no"),
      ),
    ],
  },
  {
    title: "A path that Gemini decodes or searches for",
    ...FILE_GUARD,
    project: LOCKED,
    calls: [
      on({ gemini: write("%6Cocked/a") }, write("locked/a")),
      on({ gemini: write("@locked/b") }, write("locked/b")),
      read("locked/notes"),
      on({ gemini: edit("notes", "old", "new") }, edit("locked/notes", "old", "new")),
    ],
  },
];
