import { emulated, NATIVE, type SupportTable } from "../../src/model/features.ts";

export const SUPPORT: SupportTable = {
  commands: NATIVE,
  input: NATIVE,
  positions: NATIVE,
  variables: emulated("explained in words."),
  shell: NATIVE,
  folders: NATIVE,
  userOnly: NATIVE,
  modelOnly: NATIVE,
  allowedTools: NATIVE,
  disallowedTools: NATIVE,
  fork: NATIVE,
  model: NATIVE,
  paths: NATIVE,
  skillHooks: NATIVE,
  orchestration: emulated("the steps run in order, in one client."),
  hooks: NATIVE,
  servers: NATIVE,
  agents: NATIVE,
  foreign: NATIVE,
};
