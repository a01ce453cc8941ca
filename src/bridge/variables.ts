/** `${NAME}` or `${NAME:-fallback}`, as a server's settings name a variable. */
export const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;

/** The variables that name its folders to a hook or a server. */
export const FOLDER_VARIABLES = {
  package: "CLAUDE_PLUGIN_ROOT",
  data: "CLAUDE_PLUGIN_DATA",
  project: "CLAUDE_PROJECT_DIR",
  /** Set only in a tool's scope. */
  skill: "CLAUDE_SKILL_DIR",
} as const;

/** Names the file to which a SessionStart hook appends variables for the model's commands. */
export const ENV_FILE_VARIABLE = "CLAUDE_ENV_FILE";

/** The manifest key under which a plugin declares its user's options, and how a hook or a server names one. */
export const OPTIONS_KEY = "userConfig";
export const OPTION = /\$\{user_config\.([\w-]+)\}/g;
/** A hook also gets each option as a variable, whose name ends with the key in capitals. */
export const OPTION_VARIABLE_PREFIX = "CLAUDE_PLUGIN_OPTION_";
