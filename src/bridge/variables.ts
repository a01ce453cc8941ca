/** `${NAME}` or `${NAME:-fallback}`, as a server's settings name a variable. */
export const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;
