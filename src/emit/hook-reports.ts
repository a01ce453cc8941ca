// Carries a package's hooks to a client, and says what differs there.

import { namesOfMatcher } from "../bridge/match.ts";
import { isPayloadField, type PayloadField, type ProtocolWord } from "../bridge/protocol-words.ts";
import { ENV_FILE_VARIABLE } from "../bridge/variables.ts";
import type { Severity } from "../model/catalogue.ts";
import type { Hook } from "../model/programs.ts";
import { TOOL_RISKS } from "../model/tools.ts";
import { unique } from "../util/collections.ts";
import type { Draft } from "./draft.ts";
import { type BridgedHook, bridgedHook, type HookTables, toolFilterOf } from "./hooks.ts";
import { reportRuleGaps } from "./rule-gaps.ts";

/** What happens instead. A note is for a difference that lets nothing through, and that the user sees as it happens. */
export type Difference = [severity: Severity, text: string, onlyOn?: string[]];

export interface HookDifferences {
  /** The payload fields that the client gives as the protocol defines them, of those that some client lacks. */
  payloadFields: PayloadField[];
  /** The keys of a hook that only this client takes. */
  keys: string[];
  words: Partial<Record<ProtocolWord, Difference>>;
  events: Record<string, Difference>;
}

const CARRIED_KEYS = [
  ...["type", "command", "args", "shell", "if", "timeout", "onFailure", "async"],
  ...["url", "headers", "allowedEnvVars"],
  // It has no effect in any client.
  "description",
];
const KEYS: Record<string, Difference> = {
  asyncRewake: ["warning", "runs in the background, but cannot wake the model: `asyncRewake` is taken as `async`"],
  statusMessage: ["info", "shows no `statusMessage`"],
};

const APPROVAL: Difference = [
  "info",
  "cannot approve a call, so the client asks as usual",
  ["PreToolUse", "PermissionRequest"],
];
const OTHER_TRANSCRIPT: Difference = ["warning", "gets this client's own transcript, which has another format"];
const WORDS: HookDifferences["words"] = {
  allow: APPROVAL,
  approve: APPROVAL,
  ask: ["info", "cannot ask the user, so a call that it would ask about is refused", ["PreToolUse"]],
  defer: ["warning", "cannot defer a call, so such a call is refused", ["PreToolUse"]],
  interrupt: ["warning", "cannot answer with `interrupt`", ["PermissionRequest"]],
  title: ["warning", "is given no `title`", ["Notification"]],
  transcript_path: OTHER_TRANSCRIPT,
  agent_transcript_path: OTHER_TRANSCRIPT,
  [ENV_FILE_VARIABLE]: ["warning", `cannot set variables for the model's commands with ${ENV_FILE_VARIABLE}`],
};
/** These are carried, unless the client's own table says otherwise. */
const CARRIED_WORDS = ["continue", "updatedInput", "updatedToolOutput"];

/** Tools that a matcher may name out of caution, and that no client in use has. */
const RETIRED = ["MultiEdit", "NotebookEdit", "NotebookRead", "BashOutput", "KillBash", "KillShell", "TodoRead"];

/** A translated hook covers these only because they can do the work of the shell that it was written for. */
const STAND_INS = ["PowerShell", "Monitor", "Read", "Grep"];

function unseenTools(hook: Hook, { tools }: HookTables): Difference[] {
  const isFor = toolFilterOf(hook);
  const standIns = hook.translatedFrom && isFor?.("Bash") ? STAND_INS : [];
  const known = [...Object.values(tools).flat(), ...RETIRED, ...standIns];
  const unseen = unique([...(namesOfMatcher(hook.matcher ?? "") ?? []), ...TOOL_RISKS.keys()]).filter(
    (name) => isFor?.(name) && !known.includes(name) && !name.startsWith("mcp__"),
  );
  return unseen.length > 0 ? [["warning", `sees no call of ${unseen.join(" or ")}, as there is no such tool`]] : [];
}

function differencesOf(hook: Hook, tables: HookTables, own: HookDifferences): Difference[] {
  const given = { ...hook.groupFields, ...hook.handler };
  const keys = Object.keys(given).flatMap((key): Difference[] => {
    // `once` holds only in a skill's header.
    const isIdle = !given[key] || (key === "once" && !hook.file.endsWith(".md"));
    if (isIdle || CARRIED_KEYS.includes(key) || own.keys.includes(key)) return [];
    return [(Object.hasOwn(KEYS, key) && KEYS[key]) || ["warning", `runs without its \`${key}\``]];
  });
  const words = ((hook.mentions?.protocolWords ?? []) as ProtocolWord[]).flatMap((word): Difference[] => {
    const stated = own.words[word] ?? WORDS[word];
    if (stated) return (stated[2]?.includes(hook.event) ?? true) ? [stated] : [];
    if (isPayloadField(word)) return own.payloadFields.includes(word) ? [] : [["warning", `is given no \`${word}\``]];
    return CARRIED_WORDS.includes(word) ? [] : [["warning", `cannot answer with \`${word}\``]];
  });
  // Such a hook lacks what a hook for failed calls lacks.
  const [severity, afterFailure] = (hook.seesFailures && own.events.PostToolUseFailure) || [];
  const onEvent: Difference | undefined = severity
    ? [severity, `${afterFailure}, of the calls that fail`]
    : own.events[hook.event];
  return [...(onEvent ? [onEvent] : []), ...unseenTools(hook, tables), ...keys, ...words];
}

export function bridgeHooks(draft: Draft, hooks: Hook[], tables: HookTables, own: HookDifferences): BridgedHook[] {
  return hooks.flatMap((hook) => {
    const { event, file } = hook;
    const bridged = bridgedHook(hook, tables);
    const details = {
      file,
      hook: event,
      hint: "If it is a guard, tell this client's users where it does not protect them.",
    };
    if (typeof bridged === "string") {
      draft.report("not-supported", `${bridged} here, so this ${event} hook is left out.`, details);
      return [];
    }
    reportRuleGaps(draft, hook);
    for (const [severity, text] of differencesOf(hook, tables, own)) {
      const message = `Here, this ${event} hook ${text}.`;
      if (severity === "info") draft.report("emulated", message, { ...details, hint: undefined });
      else draft.report("not-supported", message, details);
    }
    return bridged;
  });
}
