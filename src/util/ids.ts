import { sha256 } from "./hash.ts";
import { isPortableName } from "./paths.ts";

const MAX_LENGTH = 64;

/** An id is a valid skill name in every client, and a valid folder name on every system. */
export function isValidId(name: string): boolean {
  return name.length <= MAX_LENGTH && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(name) && isPortableName(name);
}

function plain(name: string): string {
  return name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function asciiPart(name: string): string {
  return plain(name)
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
}

/** The name as an id, unless that would drop letters: two names that differ only in those would collide. */
export function slugOf(name: string): string | undefined {
  const slug = asciiPart(name);
  return isValidId(slug) && !/\p{L}/u.test(plain(name).replace(/[a-z]/g, "")) ? slug : undefined;
}

/** An id for any name. It depends on nothing but that name. */
export function idOf(name: string): string {
  const start =
    asciiPart(name)
      .slice(0, MAX_LENGTH - 7)
      .replace(/-$/, "") || "skill";
  return slugOf(name) ?? `${start}-${sha256(name.normalize("NFC")).slice(0, 6)}`;
}
