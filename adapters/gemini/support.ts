import { emulated, NATIVE, type SupportTable, unavailable } from "../../src/model/features.ts";

export const SUPPORT: SupportTable = {
  commands: NATIVE,
  input: emulated("filled in for a typed command, and explained in words for a skill."),
  positions: emulated("explained in words."),
  variables: emulated("explained in words."),
  shell: emulated("run by a typed command if it holds no placeholder, and otherwise an instruction to run it."),
  folders: emulated("explained in words."),
  userOnly: emulated("a command, and no skill."),
  modelOnly: unavailable("the user can still call a native skill.", true),
  allowedTools: unavailable("Gemini CLI asks for approval as usual.", true),
  disallowedTools: emulated("the skill runs in a subagent without those tools."),
  fork: emulated("the skill hands its task to a subagent that holds the instructions."),
  model: unavailable("the session's model is used.", true),
  paths: unavailable("the skill is listed from the start.", true),
  skillHooks: emulated("a PreToolUse hook runs for the whole session, and others are left out."),
  orchestration: emulated("the steps run in order, in one client."),
  hooks: emulated("run through the bridge."),
  servers: NATIVE,
  agents: NATIVE,
  foreign: unavailable("left out."),
};
