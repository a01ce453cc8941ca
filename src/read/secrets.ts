const SECRET_NAME =
  /^(\.env([._-].*)?|\.git-credentials|\.?credentials(\.json)?|.*\.env|\.envrc|\.npmrc|\.netrc|\.pypirc|id_(rsa|dsa|ecdsa|ed25519)(_sk)?|.*\.(p12|pfx|ppk|jks))$/i;
const SAMPLE_NAME = /(^|[._-])(example|sample|template|dist)(\.|$)/i;
/** A key's armour followed by real key material, so that a placeholder in documentation does not count. */
export const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY( BLOCK)?-----[^*]{0,200}?[A-Za-z0-9+/]{60}/;

export function hasSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !SAMPLE_NAME.test(name);
}

export function holdsPrivateKey(bytes: Buffer): boolean {
  return bytes.includes("VATE KEY") && PRIVATE_KEY.test(bytes.toString("latin1"));
}
