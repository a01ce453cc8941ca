export type Severity = "error" | "warning" | "info";

type Entry = readonly [severity: Severity, meaning: string, fix: string];

/** Every diagnostic code. It feeds the terminal, the JSON output and docs/diagnostics.md. */
export const CATALOGUE = {
  // Reading
  "source-missing": ["error", "The source does not exist.", "Check the path."],
  "source-empty": [
    "error",
    "The source holds nothing to compile.",
    "Add skills/<name>/SKILL.md, or name another folder.",
  ],
  "unknown-target": ["error", "A target is not one that skillc compiles for.", "Use one of the listed targets."],
  "invalid-option": ["error", "An option has a value that it does not take.", "See --help."],
  "invalid-config": ["error", "skillc.yaml, a manifest or a settings file is malformed.", "Correct the named key."],
  "newer-format": ["error", "A stored file has a format that this release does not know.", "Upgrade skillc."],
  "not-utf8": ["error", "A file that skillc has to parse is not UTF-8 text.", "Save it as UTF-8."],
  "invalid-json": ["error", "A JSON file does not parse.", "Correct the syntax at that line."],
  "invalid-toml": ["error", "A TOML file does not parse.", "Correct the syntax at that line."],
  "invalid-header": [
    "error",
    "The frontmatter cannot be read or repaired.",
    "Write it as `key: value` lines between two `---` lines.",
  ],
  "header-repaired": [
    "info",
    "A value is not valid YAML, or YAML would cut it. It was taken as typed.",
    "Put the value in double quotes, so that other tools read it too.",
  ],
  "limit-exceeded": [
    "error",
    "The input is past a stated limit.",
    "Make it smaller, or list it under `ignore` in skillc.yaml.",
  ],
  "file-system": [
    "error",
    "The system refused to read or write a file.",
    "Check the permissions and the free space, then run again.",
  ],
  "link-skipped": [
    "warning",
    "A symbolic link dangles, loops or leaves the source, and is not shipped.",
    "Replace the link with the file, or remove it.",
  ],
  "secret-skipped": [
    "warning",
    "An `.env` file, a credential file, a private key or a variable's value is not shipped.",
    "Move it out of the source, or list it under `ignore` in skillc.yaml. If it holds no secret, list its exact path under `include`.",
  ],
  "ignored-file": [
    "warning",
    "A file that the package may need is left out. Git ignores it, it is untracked and bound for a branch, or the source is one file.",
    "Commit it, or list it under `include` in skillc.yaml.",
  ],
  "unportable-name": ["warning", "A file name cannot exist on Windows.", "Rename the file."],
  "entry-skipped": [
    "info",
    "A part of the source is not built: a remote marketplace entry, a copy, a fixture, an internal skill, or something that the package's manifest does not load.",
    "Build a remote entry as a source of its own. List a skill to include it.",
  ],
  "empty-package": [
    "warning",
    "A package holds no skill, command, subagent, hook or server.",
    "Correct the paths in its manifest or its marketplace entry, or remove it.",
  ],
  "path-missing": ["warning", "A manifest names a path that is not in the source.", "Correct the path, or remove it."],

  // Normalizing
  "invalid-field": ["error", "A field has a value of the wrong form.", "Correct the value."],
  "conflicting-keys": ["error", "Two spellings of one field have different values.", "Keep one of them."],
  "unknown-provider": ["error", "A provider name is a near miss of a known one.", "Correct the name."],
  "no-target": [
    "warning",
    "A skill or a `skillc:only` block names only providers that skillc does not compile for, so no target gets it.",
    "Add the id of a target, or `all`.",
  ],
  "invalid-body": [
    "error",
    "The body is empty, or its `skillc:only` markers do not pair up.",
    "Write the instructions, and close each marker with <!-- /skillc:only -->.",
  ],
  "invalid-steps": [
    "error",
    "The steps of an orchestration do not form a graph that can run.",
    "Correct `orchestrationConfig`.",
  ],
  "generated-id": [
    "warning",
    "No name gives a valid id, so one was derived.",
    "Set `slashCommand` to lower-case ASCII words joined by hyphens.",
  ],
  "missing-description": [
    "warning",
    "A skill has no description, so the start of its body is used.",
    "Add a `description` that says what the skill does and when to use it.",
  ],
  "long-description": [
    "warning",
    "A description is over 1,024 characters, which clients cut.",
    "Shorten it, with the trigger words first.",
  ],
  "duplicate-id": ["error", "Two different items of one package have one name.", "Rename one of them."],
  "id-suffixed": [
    "warning",
    "Two items of a package would have one id, although their names or their folders differ. The later one gets another.",
    "Rename one of them to choose the name yourself.",
  ],
  "duplicate-skill": [
    "warning",
    "One skill is reached twice, and is built once.",
    "Remove the copy, or list it under `ignore` in skillc.yaml.",
  ],
  "command-renamed": [
    "warning",
    "A command has the name of a skill, and was renamed.",
    "Rename one of them to choose the name yourself.",
  ],
  "script-missing": [
    "warning",
    "A hook, a server or a body names a script that is not in the package.",
    "Add the file, or correct the path. If git ignores it, list it under `include` in skillc.yaml.",
  ],
  "server-missing": [
    "warning",
    "`requiredMcps` names a server that the source does not provide.",
    "Add it to .mcp.json, or tell users to set it up.",
  ],
  "unknown-skill": ["error", "A selected skill or tag is not in the source.", "See `skillc list`."],

  // Adapting
  "id-prefixed": [
    "info",
    "Packages share a name on a target with one namespace, so the package's name is put in front.",
    "Rename one of them to keep a short name.",
  ],
  "reserved-name": ["warning", "The client keeps this name for itself.", "Choose another name."],
  "not-supported": [
    "warning",
    "The target has no form for a feature.",
    "Limit the item with `compatibleProviders`, or override the field under `providers.<target>`.",
  ],
  emulated: [
    "info",
    "The target gets the nearest equivalent of a feature.",
    "Override the field under `providers.<target>` to choose something else.",
  ],
  "left-out": [
    "warning",
    "The target cannot enforce a restriction, so the restricted item is not built for it.",
    "To build it without the restriction, list its id under `providers.<target>.unrestricted` in skillc.yaml.",
  ],
  "link-unbuilt": [
    "warning",
    "A skill links to one that is not built beside it.",
    "Give both skills the same providers, or put the link in a `skillc:only` block.",
  ],
  untranslated: [
    "warning",
    "A text has a name, a path or a word of one client that leads nowhere in the target.",
    "Put the passage in a `skillc:only` block, or use `{{skill_dir}}` and the names of the package.",
  ],
  "needs-trust": [
    "warning",
    "The client runs no hook until its user has reviewed it.",
    "Start the client in a terminal, and trust the hooks when it asks. `skillc install --yes` and `skillc run` do that for you.",
  ],
  "hooks-trusted": [
    "info",
    "After your yes, an install recorded the client's trust in these hooks. They run outside its sandbox.",
    "To withdraw it, uninstall the package.",
  ],
  "guard-off": [
    "warning",
    "With a setting, a flag or a folder, the client runs no hooks.",
    "Avoid what the message names, or the package's guards do not hold.",
  ],
  "resource-renamed": [
    "warning",
    "A SKILL.md inside a skill was renamed, as the client would list it as a skill.",
    "Give the file another name if a script reads it.",
  ],

  // Checking
  "off-specification": [
    "info",
    "The source is not a valid Agent Skill as it stands. The output is.",
    "Follow the specification if other tools read the source directly.",
  ],
  "stray-start": ["info", "A byte-order mark or blank lines come before the header.", "Run `skillc check --fix`."],
  "mistyped-key": ["warning", "A header key is a near miss of a known one, so it has no effect.", "Correct the key."],
  "mistyped-tool": [
    "warning",
    "A tool's name is a near miss of a known one.",
    "Correct the name. Letter case matters.",
  ],
  "undeclared-variable": [
    "warning",
    "A placeholder names no variable.",
    "Declare it under `inputVariables`, or correct the name.",
  ],
  "unused-variable": ["warning", "A declared variable is never used.", "Use it in the body, or remove it."],
  "first-argument-unused": [
    "warning",
    "A body uses `$1` and not `$0`. Positions count from zero, so `$1` is the second word of the input.",
    "Write `$0` for the first word, or `\\$1` for the text itself.",
  ],
  "vague-description": [
    "info",
    "A description has fewer than three telling words.",
    "Say what the skill does, and when to use it.",
  ],
  "similar-descriptions": ["warning", "Two descriptions share most of their words.", "Say in each what sets it apart."],
  "long-body": [
    "info",
    "A body is over 500 lines or about 5,000 tokens.",
    "Move detail into files under references/, and link to them.",
  ],
  "dead-link": ["warning", "A link leads to a file that is not in the source.", "Add the file, or correct the link."],
  "unused-reference": [
    "warning",
    "Nothing mentions a file under references/.",
    "Say in the body when to read it, or remove it.",
  ],
  "crlf-shebang": ["warning", "A script's #! line ends in CRLF.", "Save the script with LF line ends."],
  "interpreter-missing": [
    "warning",
    "A script, a hook or a server needs a program that this machine lacks.",
    "Install it, and name it under `compatibility` for your users.",
  ],
  "blanket-bash": [
    "info",
    "`allowed-tools` lets a skill run any command without asking.",
    "Name the commands, as in Bash(git diff *).",
  ],
  "pre-approved": [
    "info",
    "`allowed-tools` lets a skill run or write without asking.",
    "Keep the list to what the skill needs.",
  ],
  "example-runs": [
    "warning",
    "A shell snippet stands in a code block. A client that runs snippets runs it there too.",
    "Put a backslash before the !, or move the example into a reference file.",
  ],
  secret: [
    "warning",
    "A file that ships holds what looks like a real token or key.",
    "Revoke it, and read it from the environment instead.",
  ],
  "invisible-character": ["warning", "A file holds a character that hides or reorders text.", "Remove it."],
  "invalid-input": [
    "error",
    "A skill's input lacks a required variable, or has a value outside its options.",
    "Give it as --name=value.",
  ],

  // Sessions
  "client-missing": ["error", "The client's program is not on PATH.", "Install it."],
  "not-carried": [
    "warning",
    "A login or a setting of the user's cannot be carried into a session.",
    "The message gives the fix.",
  ],
  "client-failed": [
    "error",
    "A client ended with an error, or could not load something.",
    "The message gives the client's own words.",
  ],
  mismatch: [
    "error",
    "A client did not load, list or pass on a skill as it was compiled.",
    "Compare the client's version with the tested one, and report the case.",
  ],
  "source-differs": [
    "error",
    "A client offers a command, a skill or a subagent from a source in its own format and not from the output, or the reverse.",
    "Look for a diagnostic about that item in `skillc check --verbose`. If there is none, report the case.",
  ],
  "source-not-loaded": [
    "warning",
    "A client could not load a part of a source in its own format, so it offers nothing from that part.",
    "The message gives the client's own words.",
  ],
  "description-cut": [
    "warning",
    "A client's listing is over its budget, so the model gets descriptions cut or not at all.",
    "Shorten the descriptions, or give a session fewer skills with --skill or --tag.",
  ],
  "not-checked": [
    "info",
    "Checking this would run code of the package, or needs a terminal.",
    "Try it with `skillc run`.",
  ],

  "invalid-case": [
    "error",
    "An eval file is malformed, or no case can run.",
    "Give each case a prompt, and a skill or a check. `skillc init <name>` writes a sample.",
  ],
  "below-threshold": ["error", "Too few eval runs passed.", "Read the answers with --html."],

  // Publishing
  "no-version": [
    "error",
    "A publish has no version, or one that is neither semantic nor numeric.",
    "Set `version` in skillc.yaml, pass --version, or tag the commit.",
  ],
  "version-taken": [
    "error",
    "This version was published with other content. Clients cache by version, so their users would keep the old one.",
    "Raise the version.",
  ],
  "version-mismatch": [
    "warning",
    "The commit's tag and the config name different versions.",
    "Make them equal, or drop `version` from the config.",
  ],
  "foreign-branch": [
    "error",
    "The branch holds a commit that skillc did not make, or is checked out.",
    "Name a branch that only skillc writes to.",
  ],
  "command-failed": ["error", "git or npm ended with an error.", "The message gives its own words."],

  // Installing
  "invalid-archive": [
    "error",
    "An archive is damaged, or an entry would leave its folder.",
    "Get it again from its author.",
  ],
  "needs-consent": [
    "error",
    "A remote source has hooks, MCP servers or pre-approved tools, and needs a yes.",
    "Read the list, then pass --yes.",
  ],
  "lock-mismatch": [
    "error",
    "A source or its output is not what the lock file pins.",
    "If the change is meant, run `skillc update` and commit the lock file.",
  ],
  "name-taken": [
    "error",
    "A skill or a package of this name is already there.",
    "Remove one of them, or choose other skills with --skill.",
  ],
  "not-installed": [
    "error",
    "No such package is installed.",
    "See `skillc list --installed`. A global install needs --global.",
  ],

  // Writing
  "path-collision": [
    "error",
    "Two outputs have one path, or paths that differ only by letter case.",
    "Rename one of the sources.",
  ],
  "output-on-source": ["error", "The output would land on the source.", "Choose another output folder."],
  "link-outside": [
    "error",
    "A link would lead a write out of the project or the output folder, or into `.git`.",
    "Remove the link. One of your own is followed if it lies in a git repository that does not track it.",
  ],
  "read-only": [
    "error",
    "A file or a folder that has to change is read-only.",
    "Make it writable, or leave out that target.",
  ],
  "merge-conflict": [
    "error",
    "A file holds git's conflict markers, and skillc cannot resolve them here.",
    "Resolve the conflicts in your own text. `skillc install` then resolves those in skillc's entries.",
  ],
  "not-ours": [
    "error",
    "Something that skillc did not write is in the way.",
    "Move it away, or pass --force to replace it.",
  ],
  "hand-edited": [
    "error",
    "An output was edited by hand after skillc wrote it.",
    "Move the edit into the source, then pass --force.",
  ],
  "invalid-shared-file": [
    "error",
    "A file that skillc shares with its user cannot be edited safely.",
    "Correct the file. It was not changed.",
  ],
  "invalid-manifest": [
    "error",
    "The ownership manifest or the lock file is damaged.",
    "Restore it from version control. A damaged manifest of an install can also be deleted: `skillc install` rebuilds it from the lock file.",
  ],
  busy: ["error", "Another skillc process kept the output locked.", "Wait for it to end, then run again."],
  "out-of-date": [
    "error",
    "With --check: the output differs from what the source gives.",
    "Run the command without --check, and commit the result.",
  ],
} as const satisfies Record<string, Entry>;

export type Code = keyof typeof CATALOGUE;
