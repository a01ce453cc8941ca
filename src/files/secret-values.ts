// Which values of variables are never written. `check` accuses only what is surely a secret. This test errs the other
// way, as a value that is held back can still be set by the user.

const SECRET_NAME =
  /token|secret|passw|passphrase|credential|(api|access|private)key|((?<!by|com)pass|pwd?|creds?)(_|$)|(^|_)(pat|pin|keys?|auth|authorization|bearer|jwt|cookie|session|dsn|webhook|headers?|salt|signature)(_|$)/i;
const SWITCH = /^(true|false|on|off|yes|no|0|1|)$/i;
/** A login in an address or a header, a query, a key's armour, or a setting such as `password=x`. */
const HOLDS_LOGIN =
  /:\/\/[^\s/]*@|:\/\/\S*\?|\b(bearer|basic)\s|-----BEGIN|(token|secret|pass\w*|pwd|key)["']?\s*[=: ]/i;

function looksRandom(word: string): boolean {
  const isMixed = (/\d/.test(word) && /[a-z]/i.test(word)) || (/[a-z]/.test(word) && /[A-Z]/.test(word));
  return isMixed || /[a-z\d]{20}/i.test(word);
}

/** One word of letters and digits. That may as well be a setting, so it counts only where no program names the variable. */
export function mayBePassword(value: string): boolean {
  return /^(?=.*\d)(?=.*[a-z])[^\s/.,:_-]{6,}$/i.test(value);
}

export function mayBeSecret(name: string, value: string): boolean {
  if (SWITCH.test(value)) return false;
  return SECRET_NAME.test(name) || HOLDS_LOGIN.test(value) || (value.match(/[\w+=-]{16,}/g) ?? []).some(looksRandom);
}
