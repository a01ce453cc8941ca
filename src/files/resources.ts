// Makes the files of a source into resources, and keeps back those that may hold a secret.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { type Diagnostic, diagnostic, fail } from "../model/diagnostic.ts";
import { LIMITS } from "../model/limits.ts";
import type { Resource } from "../model/resource.ts";
import { hashesOf } from "../util/hash.ts";
import { isPortableName } from "../util/paths.ts";
import type { FileStats, Files } from "./files.ts";
import type { GitIgnores } from "./ignored.ts";
import { hasSecretName, holdsPrivateKey, overlapping } from "./secrets.ts";
import type { Node } from "./tree.ts";

const SMALL_FILE = 256 * 1024;
/** Files are held up to this much in all. Each later one is read again for every target. */
const MEMORY_FOR_FILES = 16 * 1024 * 1024;

/** The stats of a file that has at most `limit` bytes. */
export function measure(files: Files, file: Node, limit: number): FileStats {
  const stats = files.stat(file.real) ?? fail("file-system", "The file is gone.", { file: file.path });
  if (stats.size > limit)
    fail("limit-exceeded", `The file is over the limit of ${limit / 1024 / 1024} MB.`, { file: file.path });
  return stats;
}

/** Reads each file once, however many packages and skills ship it. */
export class Resources {
  readonly diagnostics: Diagnostic[] = [];
  private readonly files: Files;
  private readonly ignores: GitIgnores;
  private readonly logins: string[];
  private readonly byPath = new Map<string, Resource | undefined>();
  private held = 0;

  /** `logins` are the names of the files in which clients keep theirs. */
  constructor(files: Files, ignores: GitIgnores, logins: string[]) {
    this.files = files;
    this.ignores = ignores;
    this.logins = logins;
  }

  /** Undefined if the file may hold a secret. */
  of(file: Node): Resource | undefined {
    if (!this.byPath.has(file.path)) this.byPath.set(file.path, this.read(file));
    return this.byPath.get(file.path);
  }

  private read(file: Node): Resource | undefined {
    const { size, mode } = measure(this.files, file, LIMITS.fileBytes);
    const { isKey, ...content } = this.files.cached(file.real, "content", () => this.content(file, size));
    if (
      (isKey || hasSecretName(file.path, this.logins) || hasSecretName(basename(file.real), this.logins)) &&
      !this.ignores.isIncludedByName(file.path)
    ) {
      this.diagnostics.push(
        diagnostic("secret-skipped", `${file.name} may hold a secret, and is not shipped.`, { file: file.path }),
      );
      return undefined;
    }
    if (!file.path.split("/").every(isPortableName)) {
      this.diagnostics.push(
        diagnostic("unportable-name", "Windows cannot store a file under this path.", { file: file.path }),
      );
    }
    return {
      path: file.path,
      from: this.files.isOnDisk ? file.real : "",
      executable: (mode & 0o100) !== 0,
      size,
      ...content,
    };
  }

  private content(file: Node, size: number): Pick<Resource, "hash" | "textHash" | "bytes"> & { isKey?: boolean } {
    if (size > SMALL_FILE && this.files.isOnDisk) {
      const hash = createHash("sha256");
      let isKey = false;
      const search = overlapping((bytes) => {
        isKey ||= holdsPrivateKey(bytes);
      });
      this.files.readChunks(file.real, (bytes) => {
        hash.update(bytes);
        search(bytes);
      });
      return { hash: hash.digest("hex"), isKey };
    }
    const bytes = this.files.read(file.real);
    this.held += size;
    // An adapter may merge YAML, and cannot read a file. So that is always at hand.
    const isHeld = !this.files.isOnDisk || this.held < MEMORY_FOR_FILES || file.name.endsWith(".yaml");
    return {
      ...hashesOf(bytes),
      bytes: isHeld ? Buffer.from(bytes) : undefined,
      isKey: holdsPrivateKey(bytes),
    };
  }
}
