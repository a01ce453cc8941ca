// A client's own folder, in a project or as a home: what lies around it, and what its settings say.
import type { Node } from "../files/tree.ts";
import { diagnostic, probe } from "../model/diagnostic.ts";
import type { InheritedVariable } from "../model/programs.ts";
import { unique, valueAt } from "../util/collections.ts";
import { child, parentOf } from "../util/paths.ts";
import { hasConfig } from "./config.ts";
import type { Manifest } from "./manifests.ts";
import type { Components, Found, Reading } from "./reader.ts";

/** The path of the project around a client's folder, if the source holds it. */
export function projectOf(folder: Node): string | undefined {
  return folder.path === "" ? undefined : parentOf(folder.path);
}

/** The folders of skills that the project around a client's folder has for several clients. */
export function sharedSkillFolders({ tree, readers }: Reading, folder: Node): Node[] {
  const project = projectOf(folder);
  const shared = project === undefined ? [] : readers.filter(({ clientFolder }) => clientFolder.isShared);
  return shared
    .flatMap(({ clientFolder }) => tree.find(child(project ?? "", `${clientFolder.name}/skills`)) ?? [])
    .filter(({ isFolder }) => isFolder);
}

/** The names in the `.env` file of a client's folder. That file never ships, so none of its values is taken. */
export function envFileVariables({ tree, diagnostics }: Reading, folder: Node): InheritedVariable[] {
  const path = child(folder.path, ".env");
  const file = tree.find(path);
  // An output must not depend on a file that another clone lacks.
  if (!file && tree.withholds(path))
    diagnostics.push(
      diagnostic("ignored-file", "This file is ignored, so no hook gets its variables or checks that they are set.", {
        file: path,
        hint: "Make a guard refuse the call where a variable that it needs is empty.",
      }),
    );
  const text = (file && !file.isFolder && probe(() => tree.text(file))) || "";
  // A line inside a quoted value could look like an assignment.
  const lines = text.replace(/=[ \t]*("[^"]*"|'[^']*')/g, "=");
  return unique(lines.match(/(?<=^[ \t]{0,20}(?:export )?)[A-Za-z_]\w*(?=[ \t]*=)/gm) ?? []).map((name) => ({ name }));
}

/** Warns of each of these settings that a file has. A dot separates the keys of one. */
export function reportSettings({ diagnostics }: Reading, { file, data }: Manifest, settings: string[]): void {
  const lost = settings.filter((setting) => valueAt(data, setting.split("."))).map((setting) => `\`${setting}\``);
  if (lost.length > 0)
    diagnostics.push(
      diagnostic(
        "not-supported",
        `These settings are not compiled, so they do not hold in any output: ${lost.join(", ")}.`,
        {
          file,
          hint: "Set them in each client, or put a guard into a hook of the package.",
        },
      ),
    );
}

/** Names always-on text that is about this project or this user, and so is not built unless the config asks for it. */
export function reportContext(
  { tree, diagnostics }: Reading,
  folder: Node,
  inFolder: string[],
  inProject: string[],
): void {
  if (hasConfig(tree, "")) return;
  const project = projectOf(folder);
  const report = (parent: string, names: string[], severity: "warning" | "info"): void => {
    for (const node of names.flatMap((name) => tree.find(child(parent, name)) ?? []))
      if (node.isFolder ? tree.filesIn(node).length > 0 : probe(() => tree.ownText(node)))
        diagnostics.push(
          diagnostic("entry-skipped", `${node.name} is not built.`, {
            file: node.path,
            severity,
            hint: "To give a file's text to every client, name it under `instructions` in skillc.yaml.",
          }),
        );
  };
  report(folder.path, inFolder, "warning");
  if (project !== undefined) report(project, inProject, "info");
}

/** Each says whether the settings turn off the item of a name. */
export interface Switches {
  /** `file` is the item's own. */
  document(kind: Found["kind"], name: string, file: Node): boolean;
  server?(name: string): boolean;
}

/** Leaves out what the settings in `file` turn off. */
export function withoutSwitchedOff(
  reading: Reading,
  file: string,
  components: Components,
  isOff: Switches,
): Components {
  const { tree, diagnostics } = reading;
  const keeps = (name: string, isTurnedOff: boolean | undefined): boolean => {
    if (isTurnedOff)
      diagnostics.push(
        diagnostic("entry-skipped", `These settings turn off ${name}, so it is not built.`, { file, hint: undefined }),
      );
    return !isTurnedOff;
  };
  const found = components.found.filter((item) => {
    const stated = /^name\s*[:=]\s*["']?([^"'\n]+)/m.exec(probe(() => tree.text(item.file)) ?? "")?.[1]?.trim();
    return keeps(
      item.stem,
      [item.stem, stated ?? []].flat().some((name) => isOff.document(item.kind, name, item.file)),
    );
  });
  return { ...components, found, servers: components.servers?.filter(({ name }) => keeps(name, isOff.server?.(name))) };
}
