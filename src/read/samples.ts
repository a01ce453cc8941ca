// Tells a repository's own skills from the copies, fixtures and examples that lie around them.
import type { Node, SourceTree } from "../files/tree.ts";
import { below, child, isWithin, parentOf } from "../util/paths.ts";
import { peekHeader } from "./discover.ts";
import type { Found } from "./reader.ts";

/** No author names a category of skills so. */
const FIXTURE_FOLDER = /^_*(tests|(.*[-_.])?fixtures?|test[-_]?data)_*$/i;
/** These may be categories too, in a repository that has no `skills` folder. */
const SAMPLE_FOLDER =
  /^_*((.*[-_.])?(examples?|samples?|tests)|test|specs?|e2e|evals?|benchmarks?|mocks?|demos?|templates?|docs?|vendor(ed)?|third[-_]?party|dist|build|out|te?mp|archived?|backups?|deprecated)_*$/i;

/** Whether a folder, or one on the way to it, holds test input. */
function isFixtureFolder(path: string): boolean {
  return path.split("/").some((name) => FIXTURE_FOLDER.test(name));
}

/** The same for tests, examples and generated copies. */
export function isSampleFolder(path: string): boolean {
  return isFixtureFolder(path) || path.split("/").some((name) => SAMPLE_FOLDER.test(name));
}

function namesOf(tree: SourceTree, { file, stem }: Found): string[] {
  const stated = /^name\s*:\s*["']?([^"'\n]+)/m.exec(peekHeader(tree, file))?.[1]?.trim();
  return [stem, stated ?? []].flat().filter((name) => name !== "skill");
}

/** Returns a test of whether a skill has the name of one of `originals`. A version for other providers is no copy. */
export function isCopyOf(tree: SourceTree, originals: Found[]): (skill: Found) => boolean {
  const names = new Set(originals.flatMap((skill) => namesOf(tree, skill)));
  return (skill) =>
    namesOf(tree, skill).some((name) => names.has(name)) &&
    !/^compatible[-_]?providers\s*:/im.test(peekHeader(tree, skill.file));
}

/** The skills of a search through a whole folder, without those that are only there to be tested, shown or mirrored. */
export function withoutSamples(tree: SourceTree, home: Node, skills: Found[]): Found[] {
  const isInSkills = ({ file }: Found): boolean => isWithin(child(home.path, "skills"), file.path);
  const own = skills.filter(isInSkills);
  if (own.length === skills.length) return skills;
  if (own.length === 0) {
    const isFixture = ({ file, folder = file }: Found): boolean =>
      isFixtureFolder(parentOf(below(home.path, folder.path)));
    return skills.every(isFixture) ? skills : skills.filter((skill) => !isFixture(skill));
  }
  const isCopy = isCopyOf(tree, own);
  const isSample = (skill: Found): boolean =>
    skill.folder !== home && (isSampleFolder(parentOf(below(home.path, skill.file.path))) || isCopy(skill));
  return skills.filter((skill) => isInSkills(skill) || !isSample(skill));
}
