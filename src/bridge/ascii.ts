/** JSON with every character outside ASCII escaped. PowerShell may pass a hook's output through a code page. */
export function asciiJson(value: unknown): string {
  const toEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[\u0080-\uffff]/g, toEscape);
}
