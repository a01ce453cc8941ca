// The names that Claude Code refuses or keeps for its maker.
import { idOf } from "../../src/util/ids.ts";

const RESERVED_PLUGIN = /^(claude|anthropics?|cc-plugin)-/;
const RESERVED_MARKETPLACE =
  /^(agent-skills|anthropic-agent-skills|claude-code-(marketplace|plugins)|claude-for-.*|knowledge-work-plugins|life-sciences|inline|builtin|skills-dir)$|official-?(anthropic|claude)|(anthropic|claude)-?official|^(anthropic|claude)-?(marketplace|plugins|official|director(y|ies))/;

export function pluginName(name: string): string {
  return RESERVED_PLUGIN.test(name) ? idOf(`pkg-${name}`) : name;
}

export function isReservedMarketplace(name: string): boolean {
  return RESERVED_MARKETPLACE.test(name);
}
