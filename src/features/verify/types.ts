/** One skill in one client. `null` means that it could not be checked. */
export interface Finding {
  id: string;
  package: string;
  /** The source file. */
  path: string;
  loaded: boolean | null;
  /**
   * How the model sees the description. A skill that only the user may call should be `hidden`, and is `leaked` if it
   * is listed. `missing` means that the listing has only the name, or no entry.
   */
  description: "shown" | "cut" | "missing" | "hidden" | "leaked";
  invocable: boolean | null;
  intact: boolean | null;
}
