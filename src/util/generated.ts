import type { Resource } from "../model/resource.ts";
import { sha256 } from "./hash.ts";

/** A file that skillc adds to a package. */
export function generatedFile(path: string, content: string): Resource {
  const bytes = Buffer.from(content);
  return { path, from: "", executable: false, size: bytes.length, hash: sha256(bytes), bytes };
}
