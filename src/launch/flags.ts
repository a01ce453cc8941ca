// Reads the arguments that a user gives to a client.

/** Takes a flag out, in both its forms: `--flag value` and `--flag=value`. What follows `--` is left alone. */
export function takeFlag(args: string[], ...names: string[]): { values: string[]; rest: string[] } {
  const values: string[] = [];
  const rest: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as string;
    if (word === "--") return { values, rest: [...rest, ...args.slice(index)] };
    const joined = names.find((name) => word.startsWith(`${name}=`));
    if (joined) values.push(word.slice(joined.length + 1));
    else if (names.includes(word) && index + 1 < args.length) values.push(args[++index] as string);
    else rest.push(word);
  }
  return { values, rest };
}

/** The first flag that fits a pattern. */
export function findFlag(args: string[], pattern: RegExp): string | undefined {
  return args.slice(0, args.includes("--") ? args.indexOf("--") : undefined).find((word) => pattern.test(word));
}
