import type * as Yaml from "yaml";

/** The YAML library, started at its first use. Most headers are read and printed without it. */
export function yaml(): typeof Yaml {
  return require("yaml");
}
