// Hooks that were written for this very client. It gets them as they were.
import type { PlainProgram } from "../bridge/types.ts";
import type { Hook, NativeHook } from "../model/programs.ts";
import { defined, mapValues } from "../util/collections.ts";
import type { Anchor, Bridge } from "./bridge.ts";
import type { HookGroup } from "./hooks.ts";
import { namesPackage, withVariables } from "./variables.ts";

export function isOwnHook(hook: Hook): hook is Hook & { native: NativeHook } {
  return hook.native !== undefined;
}

/**
 * The client cannot name the package's folder in an output, so the bridge starts a command that does, or that has
 * `needs`, and passes its input and output through.
 * `guardFields` make the client refuse the call if the bridge cannot start.
 */
export function ownHookGroup(
  { native, handler, event, file, needs, env: inherited }: Hook & { native: NativeHook },
  bridge: Bridge,
  anchor: Anchor,
  guardFields?: Record<string, unknown>,
): HookGroup {
  const { command = "", onFailure } = handler;
  let entry = native.fields;
  // skillc has set this, as the guard depends on something that does not ship.
  const blocksOnFailure = (onFailure === "block" && entry?.onFailure !== "block") || undefined;
  if (namesPackage(command) || needs || inherited || blocksOnFailure) {
    const isGuard = event === "PreToolUse" && guardFields !== undefined && onFailure !== "block";
    const program: PlainProgram = {
      kind: "plain",
      command,
      shell: "system",
      env: { ...inherited, ...mapValues(native.env ?? {}, withVariables) },
      hidesFailure: isGuard || undefined,
      blocksOnFailure,
      needs,
      isGuard: needs && event === "PreToolUse",
    };
    entry = {
      ...entry,
      command: bridge.command(program, anchor, file),
      ...((isGuard || blocksOnFailure) && guardFields),
    };
  }
  const group = defined({ matcher: native.matcher, ...native.groupFields, hooks: [entry ?? {}] });
  return { event: native.event, owner: file, group };
}
