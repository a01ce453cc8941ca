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
