// Typed access to a command's arguments and options.

import type { TargetOptions } from "../model/adapter.ts";
import { fail } from "../model/diagnostic.ts";
import type { ProviderSettings, Selection } from "../model/package.ts";
import { ADAPTERS, adapterFor } from "../registry.ts";
import { didYouMean } from "../util/wording.ts";

export class Flags {
  /** The positional arguments. */
  readonly words: string[];
  /** The words after `--`. */
  readonly rest: string[];
  private readonly values: Record<string, unknown>;

  constructor(words: string[], rest: string[], values: Record<string, unknown>) {
    this.words = words;
    this.rest = rest;
    this.values = values;
  }

  /** Every value of an option that may repeat. */
  all(name: string): string[] {
    const key = name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
    return [this.values[key] ?? []].flat().map(String);
  }

  /** Every value of an option that may repeat, with comma lists split. */
  list(name: string): string[] {
    return this.all(name)
      .flatMap((value) => value.split(",").map((item) => item.trim()))
      .filter(Boolean);
  }

  text(name: string): string | undefined {
    return this.all(name).at(-1);
  }

  has(name: string): boolean {
    return this.text(name) === "true";
  }

  number(name: string, least: number, most = Number.MAX_SAFE_INTEGER): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const value = text.trim() === "" ? Number.NaN : Number(text);
    const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
    return value >= least && value <= most
      ? value
      : fail("invalid-option", `--${name} takes a number ${range}, not "${text}".`);
  }

  choice<const T extends string>(name: string, values: readonly T[]): T | undefined {
    const text = this.text(name);
    if (text === undefined || values.includes(text as T)) return text as T | undefined;
    return fail("invalid-option", `--${name} takes ${values.join(", ")}, not "${text}".${didYouMean(text, values)}`);
  }

  /** The skill that a command calls, with its input and variables. */
  invocation(): { skill: string; input?: string; variables?: Record<string, string> } {
    const [skill = "", ...words] = this.words;
    const flags = this.all("variables");
    const typed = [...words, ...this.rest];
    // The shell has taken off the quotes that group words.
    const requote = (word: string): string => (typed.length > 1 && /^[^"\n]* [^"\n]*$/.test(word) ? `"${word}"` : word);
    // An argument that holds a quoted value or several flags is input text to parse later, not a single variable.
    const inputs = flags.filter((word) => /^--[^=]+=["'“]|\s--[^\s=]+=/.test(word));
    const pairs = flags
      .filter((word) => !inputs.includes(word))
      .map((word) => [word.slice(2, word.indexOf("=")), word.slice(word.indexOf("=") + 1)]);
    return {
      skill,
      input: [...inputs, ...typed.map(requote)].join(" ") || undefined,
      variables: pairs.length > 0 ? Object.fromEntries(pairs) : undefined,
    };
  }

  selection(): Selection {
    return { skills: this.list("skill"), tags: this.list("tag") };
  }

  /** For a command that works with one client. */
  oneTarget(): { target: string; providers: TargetOptions["providers"] } {
    const { targets = [], providers } = this.targets();
    const [target] = targets;
    return target && targets.length === 1
      ? { target, providers }
      : fail("invalid-option", "Name one client with --target.");
  }

  /** For a command that works with one client, or with none named. */
  optionalTarget(): TargetOptions & { target?: string } {
    return this.text("target") === undefined ? this.targets() : this.oneTarget();
  }

  /** For a command that runs clients without a terminal. */
  limits(): { timeout?: number; concurrency?: number } {
    return { timeout: this.number("timeout", 0.1), concurrency: this.number("concurrency", 1) };
  }

  /** `--target`, and each adapter's own options. */
  targets(): TargetOptions {
    const providers: Record<string, ProviderSettings> = {};
    for (const { id, options = [] } of ADAPTERS) {
      for (const { name, values } of options) {
        const value = this.choice(`${id}-${name}`, values);
        if (value) providers[id] = { ...providers[id], [name]: value };
      }
    }
    return { targets: this.list("target").map((name) => adapterFor(name).id), providers };
  }
}

/** A command's work. It returns the exit status. */
export type Action = (flags: Flags) => Promise<number>;
