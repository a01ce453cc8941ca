import { type ToolOptions, tryTool } from "../../launch/tool.ts";
import { type Diagnostic, diagnostic, fail } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";

/** The flag, else the config, else the tag of the commit. */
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
  if (!/^\d[\w.+-]{0,63}$/.test(version))
    fail("no-version", `"${version}" is no version.`, { hint: "Use the form 1.2.3." });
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
    packages: source.packages.map((one) => ({ ...one, version })),
  };
}

export function refuseTaken(version: string, where: string, hint?: string): never {
  const message = `Version ${version} is already in ${where}, with other content. Clients cache by version, so their users would never get this change.`;
  return fail("version-taken", message, { hint: `Raise the version.${hint ? ` ${hint}` : ""}` });
}
