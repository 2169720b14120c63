// What NATS and Kafka have in common: a client that may not be installed, TLS, and credentials.
import { readFileSync } from "node:fs";
import { CosmError, systemCode } from "../../model/errors.ts";
import { type Address, badUrlError } from "./address.ts";

export const TLS_OPTIONS = ["tls", "ca", "cert", "key"];

export interface TlsFiles {
  ca?: string;
  cert?: string;
  key?: string;
}

export async function loadClient<Client>(name: string, load: () => Promise<Client>): Promise<Client> {
  try {
    return await load();
  } catch (error) {
    if (!systemCode(error).endsWith("MODULE_NOT_FOUND")) throw error;
    const hint = `Add it beside cosm: npm install ${name} (with --global if cosm was installed so).`;
    throw new CosmError("not_installed", `This bus needs the package ${name}, which is not installed`, hint);
  }
}

/** The text of the file that an option of the URL names. */
export function fileOption({ query }: Address, name: string): string | undefined {
  const path = query.get(name);
  try {
    return path === null ? undefined : readFileSync(path, "utf8");
  } catch (error) {
    const message = `Cannot read the ${name} file that the URL of the bus names: ${systemCode(error)}`;
    throw new CosmError("not_found", message, `Check the path after ${name}=.`);
  }
}

/** Nothing if the URL does not ask for TLS. Naming any of its files does. */
export function tlsOf(address: Address): TlsFiles | undefined {
  const wanted = address.query.get("tls");
  if (wanted !== null && !["", "true", "false"].includes(wanted)) throw badUrlError("must have tls=true or tls=false");
  const files = Object.fromEntries(
    ["ca", "cert", "key"].filter((name) => address.query.has(name)).map((name) => [name, fileOption(address, name)]),
  );
  const isAsked = address.scheme === "tls" || (wanted !== null && wanted !== "false");
  return isAsked || Object.keys(files).length > 0 ? files : undefined;
}

export function unauthenticatedError(url: string): CosmError {
  const hint = "Put them in the URL as USER:PASSWORD@HOST. COSM_SYNAPSE keeps it out of the list of processes.";
  return new CosmError("unauthenticated", `${url} wants other credentials`, hint);
}
