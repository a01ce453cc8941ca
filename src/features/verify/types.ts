import type { Offer } from "../../model/offers.ts";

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

/** Names that a client offers from only one of the source and the output. They belong to one item. */
export interface Difference {
  kind: Offer["kind"];
  names: string[];
  onlyIn: "source" | "output";
  /** Set if skillc makes the difference on purpose. Any other is an error. */
  reason?: string;
}

/** What a client offers from a source in its own format, and from skillc's output for it. */
export interface Comparison {
  source: Offer[];
  output: Offer[];
  differences: Difference[];
}
