// Finds tokens and passwords in text, and in the settings of hooks and servers.

import { PRIVATE_KEY } from "../../files/secrets.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import type { Package } from "../../model/package.ts";
import { isRecord } from "../../util/collections.ts";
import { child } from "../../util/paths.ts";
import { allHooks } from "../../util/variants.ts";
import { textOf } from "./subject.ts";

/** Tokens that their issuers give a prefix and a length, so that one can be told from prose. */
const TOKENS = [
  /A[KS]IA[A-Z0-9]{16}/,
  /gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{60,255}|glpat-[\w-]{20,255}/,
  /sk-(?:ant-|proj-|svcacct-|or-v1-)[\w-]{40,255}|sk-[A-Za-z0-9]{48}|gsk_[A-Za-z0-9]{52}|xai-[A-Za-z0-9]{80}|hf_[A-Za-z]{34}/,
  /[sr]k_live_[A-Za-z0-9]{24,255}|shp(?:at|ss|ca)_[a-f0-9]{32}|SG\.[\w-]{22}\.[\w-]{43}/,
  /xox[bpars]-\d{8,20}-[\w-]{20,255}|hooks\.slack\.com\/services\/T\w{8,12}\/B\w{8,12}\/\w{24}/,
  /AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{60,255}/,
  /npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{50,255}|dckr_pat_[\w-]{27}|do[por]_v1_[a-f0-9]{64}/,
  /lin_api_[A-Za-z0-9]{40}|ntn_[A-Za-z0-9]{46}|sbp_[a-f0-9]{40}|hvs\.[\w-]{90,255}|dapi[a-f0-9]{32}/,
];
// A token may follow an escape, such as `\n` in JSON or `%3A` in an address.
const TOKEN = new RegExp(
  `(?:\\b|(?<=\\\\[nrt]|%[0-9A-Fa-f]{2}))(?:${TOKENS.map(({ source }) => source).join("|")})\\b`,
  "g",
);
const PLACEHOLDER = /example|your|dummy|fake|abcdef|123456|(.)\1{5}/i;

const SECRET_KEY =
  /(token|secret|password|passwd|(?<!by|com)pass|[_-]pwd|[_-]pat|(api|access|secret|private)[_-]?key|authorization|cookie)$/i;
/** Any other name that ends in `key` counts only with a value that looks random. */
const ANY_KEY = /[_-]key$/i;
const RANDOM = /^(?=.*\d)(?=.*[a-z])[a-z\d]{20,200}$/i;
/** A variable, a password manager's reference, a blank to fill in, or a switch. */
const NO_SECRET =
  /\$[{(A-Z_]|^op:\/\/|\{\{|<.*>|^(bearer|basic|token)?\s*$|^(true|false|none|null|\d{1,5}|\.{3}|x+|\*+)$|example|your|dummy|placeholder|change.?me|replace.?me/i;
/** A password in an address, a bearer token, a parameter or a flag. The group is the value. */
const IN_TEXT = [
  /\w:\/\/[^\s/:]{0,200}:([^\s/]{1,200})@/g,
  /\bBearer\s+([^\s"']+)/g,
  /(?:token|secret|password|api[_-]?key|[?&](?:key|auth|jwt|sig))=["']?([^\s&"']+)/gi,
];

export function findSecret(text: string): { text: string; index: number } | undefined {
  const found =
    [...text.matchAll(TOKEN)].find(([token]) => !PLACEHOLDER.test(token)) ??
    (text.includes("PRIVATE KEY") ? PRIVATE_KEY.exec(text) : null);
  return found ? { text: found[0], index: found.index } : undefined;
}

export function secretAt(secret: string, file: string | undefined, line?: number): Diagnostic {
  return diagnostic("secret", `This looks like a real secret: ${secret.slice(0, 6)}…`, { file, line });
}

/** The names of the settings that hold a secret as plain text. In a list of arguments, a flag names the next one. */
export function literalSecretsIn(value: unknown, key = ""): string[] {
  if (Array.isArray(value))
    return value.flatMap((item, index) =>
      literalSecretsIn(item, /^--[\w-]+$/.test(String(value[index - 1])) ? value[index - 1] : key),
    );
  if (isRecord(value)) return Object.entries(value).flatMap(([name, inner]) => literalSecretsIn(inner, name));
  if (typeof value !== "string") return [];
  // The default of a variable is as plain as any text.
  const text = value.replace(/\$\{\w+:-([^{}]+)\}/g, "$1");
  const isNamed = (SECRET_KEY.test(key) && !text.startsWith("-")) || (ANY_KEY.test(key) && RANDOM.test(text));
  const candidates = [
    ...(isNamed ? [text] : []),
    ...IN_TEXT.flatMap((form) => [...text.matchAll(form)].map(([, part = ""]) => part)),
  ];
  return candidates.some((candidate) => !NO_SECRET.test(candidate)) ? [key] : [];
}

function settingsOf({ folder, native }: Package): [file: string, settings: unknown][] {
  return native
    .flatMap(({ files }) => files)
    .flatMap((resource): [string, unknown][] => {
      try {
        return [[child(folder, resource.path), resource.path.endsWith(".json") && JSON.parse(textOf(resource) ?? "")]];
      } catch {
        // Such a file is still searched as text.
        return [];
      }
    });
}

/** Settings are no prose, so any literal value under a secret's name counts there. */
export function secretsInSettings(pkg: Package): Diagnostic[] {
  const settings: [string | undefined, unknown][] = [
    ...pkg.servers.map(({ file, config, native }): [string, unknown] => [file, [config, native?.fields]]),
    ...allHooks(pkg).map(({ file, handler, native }): [string, unknown] => [file, [handler, native?.env]]),
    ...pkg.agents.map(({ file, extras, native }): [string, unknown] => [
      file,
      [extras.mcpServers, native?.fields.mcp_servers],
    ]),
    ...pkg.native.map(({ fields }): [string | undefined, unknown] => [pkg.folder || undefined, fields]),
    ...settingsOf(pkg),
  ];
  return settings.flatMap(([file, value]) =>
    literalSecretsIn(value).map((key) =>
      diagnostic("secret", `The value of ${key} holds a token or a password as plain text.`, {
        file,
        hint: "Name a variable instead, as in ${API_TOKEN}.",
      }),
    ),
  );
}

/** A finding's line goes into CI logs. */
export function withoutSecrets(text: string): string {
  return text.replace(TOKEN, (token) => `${token.slice(0, 6)}…`);
}
