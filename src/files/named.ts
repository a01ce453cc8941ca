// A source that is one file lies among others that are none of its business, as in a Downloads folder.
import { join, posix } from "node:path";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import { LIMITS } from "../model/limits.ts";
import { lineage, parentOf } from "../util/paths.ts";
import type { Files } from "./files.ts";
import type { Exclusion } from "./tree.ts";

/** A word that could be a path, or any text in a link or in backticks, which may hold spaces. */
const PATH_LIKE = /(?<=\]\(<?|`)[^`()<>\n]{1,300}(?=>?\)|`)|[\p{L}\p{N}_.@+%/-]{1,300}/gu;
const WORD = /[\p{L}\p{N}_.@+%/-]{1,300}/gu;
/** A script imports a file without its ending. The group is the module, with dots or slashes in it. */
const IMPORT = /\b(?:import|from|require)[ \t(]+["']?([\w./-]{1,300})/g;
/** A folder comes whole only under a name that skills use. Any other may be where the skill puts its results. */
const SKILL_FOLDER = /^(references?|scripts|assets|templates|examples|resources)(\/|$)/;
/** These may in turn refer to other files. */
const MAY_REFER = /\.(md|sh|py|[cm]?[jt]s)$/i;

/** Leaves out everything but a file, what its text names, and what that names in turn. */
export function excludeUnnamed(root: string, file: string, source: Files, diagnostics: Diagnostic[]): Exclusion {
  const [files, folders, doubtful] = [new Set([file]), new Set<string>(), new Set<string>()];
  for (const path of files) {
    const size = source.stat(join(root, path))?.size ?? 0;
    if ((path !== file && !MAY_REFER.test(path)) || size > LIMITS.documentBytes) continue;
    // What follows the placeholder of a folder starts at that folder.
    const text = source
      .read(join(root, path))
      .toString()
      .replace(/(\$\{?\w*(SKILL_DIR|PLUGIN_ROOT)\}?|\}\})"?\//g, " ./");
    const ending = path === file || path.endsWith(".md") ? undefined : posix.extname(path);
    const imported = [...(ending ? text.matchAll(IMPORT) : [])].map(
      ([, name = ""]) => (ending === ".py" ? name.replace(/^\./, "").replaceAll(".", "/") : name) + ending,
    );
    for (const word of new Set([...(text.match(PATH_LIKE) ?? []), ...(text.match(WORD) ?? []), ...imported])) {
      const written = word.replaceAll("%20", " ").replace(/\.+$/, "");
      if (!/[./]/.test(written) || written.startsWith("/") || written.includes("\0")) continue;
      for (const base of new Set(["", parentOf(path)])) {
        const named = posix.join(base, written).replace(/\/$/, "");
        const isPossible =
          !/^\.\.?(\/|$)/.test(named) && named.split("/").every((name) => Buffer.byteLength(name) < 256);
        const stats = isPossible ? source.stat(join(root, named)) : undefined;
        if (stats?.isFile()) files.add(named);
        else if (stats?.isDirectory() && written.includes("/"))
          (SKILL_FOLDER.test(named) ? folders : doubtful).add(named);
        // A watcher has to notice when such a file appears.
        else if (isPossible && source.stat(join(root, parentOf(named)))?.isDirectory())
          source.list(join(root, parentOf(named)));
      }
    }
  }
  const onTheWay = new Set([...files, ...folders].flatMap(lineage));
  for (const folder of doubtful)
    diagnostics.push(
      diagnostic(
        "ignored-file",
        `The text names the folder ${folder}. Only the files that it names in there come along.`,
        {
          file,
          hint: "To ship all that lies beside the file, name its folder as the source.",
        },
      ),
    );
  return (given) => {
    const path = given.replace(/\/$/, "");
    return !onTheWay.has(path) && !lineage(path).some((above) => folders.has(above));
  };
}
