// Asks a TCP broker, ours or Cosmonapse's, about itself.
import { connect } from "node:net";
import { CosmError, systemCode } from "../../model/errors.ts";
import { isFields, MAX_SIGNAL_BYTES } from "../codec.ts";
import type { Fields } from "../envelope.ts";
import type { Address } from "./address.ts";
import type { NamespaceInfo } from "./broker-namespaces.ts";
import { parseLine, readLines } from "./lines.ts";
import { DEFAULT_PORT, unreachableError } from "./settings.ts";

const TIMEOUT_MS = 5000;

function ask({ servers: [server], shown }: Address, request: Fields): Promise<Fields> {
  const socket = connect({ host: server.host, port: server.port ?? DEFAULT_PORT, timeout: TIMEOUT_MS });
  socket.write(`${JSON.stringify(request)}\n`);
  return new Promise<Fields>((resolve, reject) => {
    const fail = (reason: string): void => reject(unreachableError(shown, reason));
    socket.on("error", (error) => fail(systemCode(error))).on("timeout", () => fail(`no answer in ${TIMEOUT_MS} ms`));
    socket.on("close", () => fail("the other side closed the connection"));
    readLines(socket, MAX_SIGNAL_BYTES, (line) => {
      const answer = parseLine(line);
      if (!answer) fail("what listens there is not a broker of Signals");
      else if (answer.op !== "welcome") resolve(answer);
    });
  }).finally(() => socket.destroy());
}

export async function listNamespaces(address: Address): Promise<NamespaceInfo[]> {
  const { namespaces } = await ask(address, { op: "mgmt_list" });
  return (Array.isArray(namespaces) ? namespaces : []).filter(isFields).map((one) => ({
    namespace: String(one.namespace),
    transport: String(one.transport),
    started_at: String(one.started_at),
    signal_count: Number(one.signal_count),
  }));
}

/** Whoever registered the namespace is told to stop, and a broker stops with its own. */
export async function stopNamespace(address: Address, namespace: string): Promise<void> {
  if ((await ask(address, { op: "mgmt_stop", namespace })).op === "mgmt_stop_ack") return;
  const message = `${address.shown} was not started for the namespace ${namespace}`;
  throw new CosmError("not_found", message, "See which it has with `cosm synapse status`, and give it as --namespace.");
}
