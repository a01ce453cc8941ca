// A project as a source. The skills in its clients' folders are its private helpers, so they count only where its root
// has none.
import { attemptOptional, type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import type { Config } from "../model/package.ts";
import { isWithin } from "../util/paths.ts";
import { openClientFolder } from "./exclusions.ts";
import { hasContent, hasSkills, type PackageDocuments, readPackages } from "./package.ts";
import type { PackageLocation, Reading } from "./reader.ts";

/** One client's folder, as it was read. Its diagnostics count only if it is chosen. */
interface Candidate extends Pick<Reading, "diagnostics" | "broken"> {
  /** Undefined if it has errors. */
  pkg?: PackageDocuments;
}

/** Opens every client's folder before any is read, as one client may read another's. The shared ones come last. */
function openClientFolders({ tree, readers, diagnostics }: Reading): PackageLocation[] {
  const locations: PackageLocation[] = [];
  const isShared = ({ client }: PackageLocation): number => Number(client?.clientFolder.isShared ?? false);
  for (const client of readers) {
    const folder = tree.find(client.clientFolder.name);
    if (!folder?.isFolder) continue;
    attemptOptional(diagnostics, `So ${folder.name} is not read.`, () => {
      openClientFolder(tree, folder, client);
      locations.push({ folder, client });
    });
  }
  return locations.sort((a, b) => isShared(a) - isShared(b));
}

function readCandidate(reading: Reading, location: PackageLocation, config: Config): Candidate {
  const own: Reading = { ...reading, diagnostics: [], broken: [] };
  const [pkg] = readPackages(own, [location], config);
  return { pkg, diagnostics: own.diagnostics, broken: own.broken };
}

/** The project's shared skills and context text alone do not make a client's folder a package. */
function isPackage({ pkg, broken }: Candidate): boolean {
  if (broken.length > 0 || !pkg) return broken.length > 0;
  const documents = pkg.documents.filter(({ file }) => isWithin(pkg.folder.path, file.path));
  return hasContent({ ...pkg, documents, instructions: [] });
}

/** What one package has and another lacks, by the files that hold it. */
function filesLackedBy(chosen: PackageDocuments, other: PackageDocuments): string[] {
  const stems = new Set(chosen.documents.map(({ stem }) => stem));
  const names = new Set(chosen.servers.map(({ name }) => name));
  return [
    ...other.documents.filter(({ stem }) => !stems.has(stem)).map(({ file }) => file.path),
    ...[...other.hooks, ...other.servers.filter(({ name }) => !names.has(name))].map(({ file }) => file),
  ];
}

function reportPassedOver(chosen: PackageDocuments, other: PackageDocuments): Diagnostic | [] {
  const [file] = filesLackedBy(chosen, other);
  const message = `${chosen.folder.name} is the package, so what ${other.folder.name} holds is skipped.`;
  const hint = "Name a client's folder as the source, to build it.";
  return file === undefined ? [] : diagnostic("entry-skipped", message, { file, severity: "warning", hint });
}

/** Reads one of the project's client folders in the place of `atRoot`, which has no skills. */
export function readProject(reading: Reading, atRoot: PackageDocuments[], config: Config): PackageDocuments[] {
  const candidates = openClientFolders(reading)
    .map((location) => readCandidate(reading, location, config))
    .filter(isPackage);
  const hasOnlyServers = atRoot.every(({ documents, hooks }) => documents.length + hooks.length === 0);
  const chosen =
    candidates.find(({ pkg, broken }) => broken.length > 0 || (pkg && hasSkills(pkg))) ??
    (hasOnlyServers ? candidates[0] : undefined);
  if (!chosen) return atRoot;
  reading.diagnostics.push(...chosen.diagnostics);
  reading.broken.push(...chosen.broken);
  const { pkg } = chosen;
  if (!pkg) return [];
  const others = [...atRoot, ...candidates.flatMap((candidate) => (candidate !== chosen && candidate.pkg) || [])];
  reading.diagnostics.push(...others.flatMap((other) => reportPassedOver(pkg, other)));
  return [pkg];
}
