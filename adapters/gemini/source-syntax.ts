// The placeholders that Gemini CLI fills in.
import { PACKAGE_DIR, PROJECT_DIR } from "../../src/body/commands.ts";
import type { BodyTraits, Enclosure, SourceSyntax, Spelled } from "../../src/body/source-syntax.ts";
import { fail } from "../../src/model/diagnostic.ts";

export const PROJECT_VARIABLE = /\$\{(?:GEMINI|CLAUDE)_PROJECT_DIR\}|\$(?:GEMINI|CLAUDE)_PROJECT_DIR\b/;

/** A command has no variable for its extension's folder, so authors write the path that it is installed at. */
export function installPaths(extension: string | undefined): Record<string, Spelled> {
  const homes = extension === undefined ? [] : ["~", "$HOME", "${HOME}"];
  return Object.fromEntries(homes.map((home) => [`${home}/.gemini/extensions/${extension}`, "packageDir"]));
}

export const VARIABLES: Record<string, Spelled> = {
  "${extensionPath}": "packageDir",
  "${workspacePath}": "projectDir",
};

/** `!{…}` and `@{…}` end at the brace that pairs with their own. */
function* enclosures(source: string, { place }: BodyTraits): Iterable<Enclosure> {
  const trigger = /[!@]\{/g;
  for (let match = trigger.exec(source); match; match = trigger.exec(source)) {
    let [end, depth] = [match.index + 2, 1];
    for (; depth > 0 && end < source.length; end++) depth += source[end] === "{" ? 1 : source[end] === "}" ? -1 : 0;
    if (depth > 0)
      fail("invalid-body", `A ${match[0]} is never closed, so Gemini CLI refuses this command.`, {
        ...place,
        hint: "Add the closing brace.",
      });
    const inner = source.slice(match.index + 2, end - 1).trim();
    const isShell = match[0] === "!{";
    // Gemini leaves a path that names no file as it is, and so text such as HEAD@{1}.
    if (!isShell && (/\w/.test(source[match.index - 1] ?? "") || inner === "")) continue;
    trigger.lastIndex = end;
    yield {
      start: match.index,
      end,
      inner,
      segmentsOf: (parts) =>
        !isShell
          ? [{ kind: "include", parts }]
          : inner === ""
            ? []
            : [{ kind: "shell", parts, fenced: /[`\n]/.test(inner), quotesInput: true }],
    };
  }
}

export function commandSyntax(spellings: Record<string, Spelled>): SourceSyntax {
  return {
    isNeutral: false,
    spellings,
    pattern: /\{\{args\}\}/,
    placeholder: (source, span) =>
      source.slice(span.start, span.end) === "{{args}}" ? { ...span, segment: { kind: "input" } } : undefined,
    enclosures,
  };
}

/** For a hook's or a server's command. */
export function withPlaceholders(command: string, extension?: string): string {
  const filled = command
    .replaceAll("${extensionPath}", PACKAGE_DIR)
    .replaceAll("${workspacePath}", PROJECT_DIR)
    .replace(new RegExp(PROJECT_VARIABLE, "g"), PROJECT_DIR)
    .replace(/\$\{(\/|pathSeparator)\}/g, "/");
  return Object.keys(installPaths(extension)).reduce(
    (text, path) => text.replaceAll(`${path}/`, `${PACKAGE_DIR}/`),
    filled,
  );
}
