import { emulated, NATIVE, type SupportTable, unavailable } from "../../src/model/features.ts";

export const SUPPORT: SupportTable = {
  commands: emulated("a skill that is called as `$name`, and a file in `prompts/` for releases before 0.117."),
  input: emulated("explained in words."),
  positions: emulated("explained in words."),
  variables: emulated("explained in words."),
  shell: emulated("an instruction to run the command."),
  folders: emulated("explained in words."),
  userOnly: NATIVE,
  modelOnly: unavailable("the user can still call the skill.", true),
  allowedTools: unavailable("Codex asks for approval as usual.", true),
  disallowedTools: emulated("the skill runs in a subagent without those tools."),
  fork: emulated("the skill hands its task to a subagent that holds the instructions."),
  model: unavailable("the session's model is used.", true),
  paths: unavailable("the skill is listed from the start.", true),
  skillHooks: emulated("a PreToolUse hook runs for the whole session, and others are left out."),
  orchestration: emulated("the steps run in order, in one client."),
  hooks: emulated("run through the bridge."),
  servers: NATIVE,
  agents: emulated("a hook enforces the tool list. A plugin cannot hold them."),
  foreign: unavailable("left out."),
};
