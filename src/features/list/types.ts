export interface ListedFile {
  /** From the source's root. A folder that is never read, such as `.git`, is one entry that ends in a slash. */
  path: string;
  /** A shipped file is copied. A compiled one is read, and written anew. */
  fate: "compiled" | "shipped" | "skipped";
  /** Why it is skipped, or why it only ships although it looks like a component. */
  reason?: string;
  /** Those for which it has that fate. */
  targets?: string[];
}
