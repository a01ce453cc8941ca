// Claude Code lets no hook replace the output of a failed call, or end the turn there. It does let a hook end the turn
// once all the calls of a batch are done, before the model reads them.
import { leaveMarker, takeMarker } from "../../src/bridge/markers.ts";
import type { Decision, HookRun, Json } from "../../src/bridge/types.ts";

const CANNOT_HIDE =
  "A hook hides the output of a failed call. Claude Code cannot replace it, so the turn ends before the model reads it. Use /rewind or /clear to keep it out of your next prompt.";

function keyOf({ payload, config }: HookRun, callId: unknown): unknown[] {
  return [payload.session_id, config.package, callId];
}

/** Keeps for the end of the batch what a hook has decided about a failed call. */
export function deferStop({ output, stop }: Decision, run: HookRun): void {
  const reason = output === undefined ? stop : `${CANNOT_HIDE} The hook says: ${output}`;
  if (reason !== undefined) leaveMarker(keyOf(run, run.payload.tool_use_id), reason);
}

export function deferredStop(run: HookRun): Decision {
  const calls = (run.payload.tool_calls ?? []) as Json[];
  return { stop: calls.map(({ tool_use_id }) => takeMarker(keyOf(run, tool_use_id))).find(Boolean) };
}
