import { valueAt } from "../util/collections.ts";
import { fail } from "./diagnostic.ts";

/**
 * Refuses a parsed file whose `format` is newer than this release reads. Call it before checking the file's shape, so
 * that a later release's file is not reported as damaged. `subject` starts the message, as in "The lock file".
 */
export function requireKnownFormat(data: unknown, newest: number, subject: string, file: string): void {
  const format = Number(valueAt(data, ["format"]));
  if (format > newest)
    fail("newer-format", `${subject} has format ${format}, and this release reads up to ${newest}.`, { file });
}
