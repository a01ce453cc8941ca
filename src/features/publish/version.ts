import validSemver from "semver/functions/valid.js";
import { type ToolOptions, tryTool } from "../../launch/tool.ts";
import { type Diagnostic, diagnostic, fail } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";

/** Clients name a cache folder after the version. */
const MAX_LENGTH = 64;
/** Versions such as 1.2 and 2025.01.31 are not semantic, but are common in plugin manifests and tags. */
const NUMBERS_ONLY = /^\d+([.-]\d+)*$/;

function requireValidVersion(version: string): void {
  if (!validSemver(version) && !NUMBERS_ONLY.test(version))
    fail("no-version", `"${version}" is not a valid version.`, {
      hint: "Use a semantic version, such as 1.2.3 or 1.2.3-beta.1, or numbers alone, such as 1.2 or 2025.01.31.",
    });
  if (version.length > MAX_LENGTH)
    fail("no-version", `The version "${version}" is longer than ${MAX_LENGTH} characters.`, { hint: "Shorten it." });
}

/** The version of the flag, else of the config, else of the commit's tag. It stays as typed, without a leading v. */
export function chooseVersion(
  given: string | undefined,
  source: Source,
  git: ToolOptions,
  diagnostics: Diagnostic[],
): string {
  const bare = (text: string | undefined): string | undefined => text?.trim().replace(/^v(?=\d)/, "");
  const tagged = given
    ? undefined
    : bare(tryTool("git", ["describe", "--tags", "--exact-match", "--match=v[0-9]*", "--match=[0-9]*"], git));
  const version =
    bare(given ?? source.metadata.version) ?? tagged ?? fail("no-version", "There is no version to publish.");
  requireValidVersion(version);
  if (tagged && tagged !== version)
    diagnostics.push(
      diagnostic("version-mismatch", `The commit is tagged ${tagged}, and the config's ${version} is published.`),
    );
  return version;
}

export function stamped(source: Source, version: string): Source {
  return {
    ...source,
    metadata: { ...source.metadata, version },
    packages: source.packages.map((pkg) => ({ ...pkg, version })),
  };
}

export function refuseTaken(version: string, where: string, hint?: string): never {
  const message = `Version ${version} is already in ${where}, with other content. Clients cache by version, so their users would never get this change.`;
  return fail("version-taken", message, { hint: `Raise the version.${hint ? ` ${hint}` : ""}` });
}
