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
  disallowedTools: unavailable("the skill is left out."),
  fork: unavailable("the skill runs in the main conversation."),
  model: unavailable("the session's model is used.", true),
  paths: unavailable("the skill is listed from the start.", true),
  skillHooks: unavailable("the skill is left out."),
  orchestration: emulated("the steps run in order, in one client."),
  hooks: unavailable("not yet compiled."),
  servers: unavailable("not yet compiled."),
  agents: unavailable("not yet compiled."),
  foreign: unavailable("left out."),
};
