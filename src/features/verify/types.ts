/** One skill in one client. `null` means that it could not be checked. */
export interface Finding {
  id: string;
  package: string;
  /** The source file. */
  path: string;
  loaded: boolean | null;
  /** `hidden` is right for a skill that only the user may call, and `leaked` is not. `missing` is a name alone, or nothing. */
  description: "shown" | "cut" | "missing" | "hidden" | "leaked";
  invocable: boolean | null;
  intact: boolean | null;
}
