// The only variables that a command is given.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { unique } from "../../model/collections.ts";
import { passedOn } from "./toolchains.ts";

const LOCALE = ["LANG", "LC_ALL", "TZ"];
export const PROXIES = ["http", "https", "ftp", "all", "no"].flatMap((kind) => [
  `${kind}_proxy`,
  `${kind.toUpperCase()}_PROXY`,
]);
const REGISTRIES = [
  ...["npm_config_registry", "NPM_CONFIG_REGISTRY", "COREPACK_NPM_REGISTRY", "PUB_HOSTED_URL"],
  ...["GOPROXY", "GOSUMDB", "GOPRIVATE", "GONOSUMDB", "PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"],
];
const CERTIFICATES = ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CARGO_HTTP_CAINFO", "PIP_CERT"];

export function baseVariables(home: string, temporary: string): Record<string, string> {
  return {
    ...Object.fromEntries(passedOn(LOCALE)),
    HOME: home,
    TMPDIR: temporary,
    CI: "true",
    NO_COLOR: "1",
    TERM: "dumb",
    // These do not go by HOME, or are set otherwise by images.
    GOPATH: join(home, "go"),
    GOCACHE: join(home, ".cache/go-build"),
    CARGO_HOME: join(home, ".cargo"),
    GRADLE_USER_HOME: join(home, ".gradle"),
    MAVEN_OPTS: `-Duser.home=${home}`,
    npm_config_update_notifier: "false",
    DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  };
}

/** Makes tools use what is installed, where they would otherwise wait for a network that is not there. */
export const OFFLINE = { GOPROXY: "off", CARGO_NET_OFFLINE: "true", UV_OFFLINE: "1", npm_config_offline: "true" };

/** What an install step needs to reach its registry: the variables, and the files that they name. */
export function networkSettings(): { variables: Record<string, string>; files: string[] } {
  const certificates = passedOn(CERTIFICATES)
    .filter(([, file]) => existsSync(file))
    .map(([name, file]) => [name, realpathSync(file)] as const);
  return {
    variables: Object.fromEntries([...passedOn([...PROXIES, ...REGISTRIES]), ...certificates]),
    files: unique(certificates.map(([, file]) => file)),
  };
}
