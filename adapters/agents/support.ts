import { emulated, NATIVE, type SupportTable, unavailable } from "../../src/model/features.ts";

export const SUPPORT: SupportTable = {
  commands: emulated("a skill."),
  input: emulated("explained in words."),
  positions: emulated("explained in words."),
  variables: emulated("explained in words."),
  shell: emulated("an instruction to run the command."),
  folders: emulated("explained in words."),
  userOnly: unavailable("the skill is left out."),
  modelOnly: unavailable("the user may still be able to call the skill.", true),
  allowedTools: NATIVE,
  disallowedTools: unavailable("the skill is left out."),
  fork: unavailable("the skill runs in the main conversation."),
  model: unavailable("the session's model is used.", true),
  paths: unavailable("the skill is listed from the start.", true),
  skillHooks: unavailable("a skill with a guard is left out."),
  orchestration: emulated("the steps run in order, in one client."),
  hooks: unavailable("the specification has none, so they are left out."),
  servers: unavailable("the specification has none, so they are left out."),
  agents: unavailable("left out."),
  foreign: unavailable("left out."),
};
