// Which files are taken for credentials, by their names.
import { linesOf } from "../../model/text.ts";
import { type FileTree, withFiles } from "../file-tree.ts";

const CREDENTIAL =
  /(^|\/)(\.(git|cosm|ssh|aws|gnupg|kube|azure)(\/|$)|\.docker\/config\.json$|(\.env(\.[^/]*)?|\.envrc|\.dev\.vars|[._]netrc|\.pypirc|\.pgpass|\.git-credentials|\.?credentials(\.(json|toml|ya?ml))?|secrets?\.(json|toml|ya?ml)|service[-_]?account[^/]*\.json|id_(rsa|dsa|ecdsa|ed25519)|[^/]*\.(pem|key|p12|pfx|jks|keystore|tfstate))$)/i;
const SAMPLE = /\.(example|sample|template|dist)$/i;

/** A build needs these, so only their secrets are taken out. */
const SETTINGS = /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|gradle\.properties|settings\.xml|nuget\.config|pip\.conf)$/i;
const SECRET_LINE = /^[^=<]*(_auth|authtoken|authident|token|password|secret|api_?key)[\w.]*"?\s*[=:]|:\/\/[^/\s]+@/i;
const SECRET_ELEMENT = /<(servers|proxies|packageSourceCredentials|apikeys)>[\s\S]*?<\/\1>/g;

export const isCredential = (path: string): boolean => CREDENTIAL.test(path) && !SAMPLE.test(path);

function withoutSecrets(text: string): string {
  return linesOf(text.replace(SECRET_ELEMENT, ""))
    .filter((line) => !SECRET_LINE.test(line))
    .join("");
}

/** The tree as a command may see it. `isShown` spares files that only look like credentials, such as a test's keys. */
export async function withoutCredentials(tree: FileTree, isShown?: (path: string) => boolean): Promise<FileTree> {
  const doubtful = tree.files.filter(({ path }) => (isCredential(path) || SETTINGS.test(path)) && !isShown?.(path));
  const changes = new Map<string, string | undefined>(doubtful.map(({ path }) => [path, undefined]));
  const settings = doubtful.filter(({ path, kind }) => !isCredential(path) && kind !== "link" && kind !== "submodule");
  const contents = settings.length > 0 ? await tree.read(settings.map(({ hash }) => hash)) : [];
  for (const [at, { path }] of settings.entries()) {
    const text = Buffer.from(contents[at] ?? []).toString();
    if (withoutSecrets(text) === text) changes.delete(path);
    else changes.set(path, withoutSecrets(text));
  }
  return withFiles(tree, changes);
}
