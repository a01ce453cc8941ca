import { explain, SkillcError } from "../model/diagnostic.ts";
import { parseJson } from "./json.ts";

/** Parses a JSON file that skillc itself stored. `hint` says how to recover if that kind of file is damaged. */
export function parseStoredJson(text: string, file: string, hint: string): unknown {
  try {
    return parseJson(text, file, "invalid-manifest");
  } catch (error) {
    throw new SkillcError(explain(error).map((found) => ({ ...found, hint })));
  }
}
