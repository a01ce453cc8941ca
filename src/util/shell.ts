// Words for a shell. Whatever they hold stays text.

export type Shell = "posix" | "powershell";

function quoted(word: string, shell: Shell): string {
  return `'${shell === "posix" ? word.replaceAll("'", "'\\''") : word.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

export function quote(word: string, shell: Shell): string {
  return /^[\w./:-][\w./:@#-]*$/.test(word) ? word : quoted(word, shell);
}

export function assignment(name: string, value: string, shell: Shell): string {
  return shell === "posix" ? `${name}=${quote(value, shell)}` : `$env:${name} = ${quoted(value, shell)}`;
}

export function commandLine(env: Record<string, string>, command: string[], shell: Shell): string {
  const assignments = Object.entries(env).map(
    ([name, value]) => assignment(name, value, shell) + (shell === "posix" ? "" : ";"),
  );
  return [...assignments, ...command.map((word) => quote(word, shell))].join(" ");
}

export function systemShell(): Shell {
  return process.platform === "win32" ? "powershell" : "posix";
}
