// The files that never ship, as they hold a login.

const SECRET_NAMES = [
  /\.env([._-].*)?|.*\.env|\.envrc|\.dev\.vars(\..*)?/,
  /\.git-credentials|\.npmrc|[._]netrc|\.pypirc|\.pgpass|pgpass\.conf|\.my(login)?\.cnf|\.htpasswd/,
  /\.s3cfg|\.boto|\.vault-token|\.dockercfg|kubeconfig|.*\.tfstate(\.backup)?/,
  /\.?credentials(\.(json|toml|ya?ml))?|\.?secrets\.(json|toml|ya?ml)|token\.(json|pickle)|auth\.json/,
  /client_secret.*\.json|.*service[-_]?account.*\.json|application_default_credentials\.json/,
  /id_(rsa|dsa|ecdsa|ed25519)(_sk)?|.*\.(p12|pfx|ppk|jks|keystore|kdbx)/,
];
const SECRET_NAME = new RegExp(`^(${SECRET_NAMES.map(({ source }) => source).join("|")})$`, "i");
const SECRET_PLACE = /(^|\/)(\.(ssh|aws|gnupg|kube|docker|azure)|\.config\/(gh|gcloud))\//;
const SAMPLE_NAME = /(^|[._-])(example|sample|template|dist)(\.|$)/i;
const ARMOUR = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY( BLOCK)?-----/.source;
/** JSON may escape each slash. */
const KEY_LINE = /[^*]{0,200}?(?:[A-Za-z0-9+]|\\?\/){60}/.source;
/** All the rest of a JSON string is key material, however its lines are broken. */
const REST_OF_STRING = /(?=[A-Za-z+/\\]{0,200}\d)[A-Za-z0-9+/=\\]{6,1800}(?:"|-----END)/.source;
/** A key's armour followed by real key material, so that a placeholder in documentation does not count. */
export const PRIVATE_KEY = new RegExp(`${ARMOUR}(?:${KEY_LINE}|${REST_OF_STRING})`);
/** No secret that is searched for is longer than this many bytes, in any encoding. */
const OVERLAP = 2048;

/** `logins` are the names of the files in which clients keep theirs. */
export function hasSecretName(path: string, logins: string[]): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return (
    (SECRET_NAME.test(name) || logins.includes(name.toLowerCase()) || SECRET_PLACE.test(path)) &&
    !SAMPLE_NAME.test(name)
  );
}

/** Secrets are ASCII. Without its NUL bytes, UTF-16 reads like any other encoding. */
export function searchableText(bytes: Buffer): string {
  return bytes.toString("latin1").replaceAll("\0", "");
}

/** Gives `search` each chunk of a file behind the end of the chunk before, so that no secret is cut in two. */
export function overlapping(search: (bytes: Buffer) => void): (chunk: Buffer) => void {
  let tail = Buffer.alloc(0);
  return (chunk) => {
    const bytes = Buffer.concat([tail, chunk]);
    search(bytes);
    tail = Buffer.from(bytes.subarray(-OVERLAP));
  };
}

export function holdsPrivateKey(bytes: Buffer): boolean {
  return (
    (bytes.includes("VATE KEY") || bytes.includes("VATE KEY", 0, "utf16le")) && PRIVATE_KEY.test(searchableText(bytes))
  );
}
