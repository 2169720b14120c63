// A connection to NATS: the same subjects and queue groups, with the envelope as the body.
import { setImmediate as nextTurn } from "node:timers/promises";
import type * as Nats from "@nats-io/transport-node";
import { oversizedError } from "../codec.ts";
import { type Address, checkOptions, hostAndPort } from "./address.ts";
import type { Dial, Link, Listener } from "./reconnecting.ts";
import { reasonOf, type Settings, unreachableError } from "./settings.ts";
import { fileOption, loadClient, TLS_OPTIONS, tlsOf, unauthenticatedError } from "./third-party.ts";

const NATS_PORT = 4222;

class NatsLink implements Link {
  readonly ended: Promise<string>;
  readonly #connection: Nats.NatsConnection;
  readonly #settings: Settings;
  readonly #subscriptions = new Map<Listener, Nats.Subscription>();
  readonly #pings = new Set<(isAnswered: boolean) => void>();

  constructor(connection: Nats.NatsConnection, settings: Settings) {
    this.#connection = connection;
    this.#settings = settings;
    this.ended = connection.closed().then((error) => {
      for (const answer of this.#pings) answer(false);
      return error ? error.message : "the other side closed the connection";
    });
  }

  check(_subject: string, frame: string): void {
    const limit = this.#connection.info?.max_payload ?? Number.POSITIVE_INFINITY;
    if (frame.length * 3 <= limit || Buffer.byteLength(frame) <= limit) return;
    throw oversizedError("The Signal", Buffer.byteLength(frame), limit, ", or raise the server's max_payload");
  }

  send(subject: string, frame: string): void {
    if (this.#connection.isClosed()) return;
    try {
      this.#connection.publish(subject, Buffer.from(frame));
    } catch (error) {
      // One that waited for a reconnection may be too large for the server that answered.
      this.#settings.report({
        kind: "refused",
        message: `Dropped a Signal on ${subject}: ${reasonOf(error)}`,
        subject,
      });
    }
  }

  listen(listener: Listener): void {
    if (this.#connection.isClosed()) return;
    const { pattern, queueGroup, inbox } = listener;
    const callback = (error: Error | null, message: Nats.Msg): void => {
      if (error) this.#settings.report({ kind: "refused", message: error.message, subject: pattern });
      else inbox.receive(message.subject, message.string());
    };
    this.#subscriptions.set(listener, this.#connection.subscribe(pattern, { queue: queueGroup, callback }));
  }

  forget(listener: Listener): void {
    // Draining hands over what is already on its way. It fails only when the connection has ended.
    const subscription = this.#subscriptions.get(listener);
    subscription?.drain().catch(() => undefined);
    this.#subscriptions.delete(listener);
  }

  async ping(): Promise<boolean> {
    if (this.#connection.isClosed()) return false;
    return new Promise((resolve) => {
      const answer = (isAnswered: boolean): void => {
        this.#pings.delete(answer);
        resolve(isAnswered);
      };
      this.#pings.add(answer);
      // A refusal comes before the pong, but the client takes longer to pass it on.
      const ponged = this.#connection.flush().then(() => nextTurn(true));
      ponged.then(answer, () => answer(false));
    });
  }

  close(): Promise<void> {
    return this.#connection.close();
  }
}

function optionsOf(nats: typeof Nats, address: Address, { timeoutMs }: Settings): Nats.NodeConnectionOptions {
  const { username, password } = address;
  const creds = fileOption(address, "creds");
  const tls = tlsOf(address);
  return {
    name: "cosm",
    timeout: timeoutMs,
    pingInterval: 15_000,
    // The client's own reconnection drops what was published meanwhile, and says nothing.
    reconnect: false,
    ...(password === undefined ? { token: username } : { user: username, pass: password }),
    ...(creds !== undefined && { authenticator: nats.credsAuthenticator(Buffer.from(creds)) }),
    ...(tls && { tls }),
  };
}

async function hearRefusals(
  nats: typeof Nats,
  from: Nats.NatsConnection,
  refuse: (reason: string) => void,
): Promise<void> {
  for await (const status of from.status()) {
    const error = status.type === "error" ? status.error : undefined;
    if (error instanceof nats.PermissionViolationError && error.operation === "publish") refuse(error.message);
  }
}

export async function natsDial(address: Address, settings: Settings): Promise<Dial> {
  checkOptions(address, [...TLS_OPTIONS, "creds"]);
  const nats = await loadClient("@nats-io/transport-node", () => import("@nats-io/transport-node"));
  const options = optionsOf(nats, address, settings);
  const named = address.servers.map((server) => hostAndPort(server, NATS_PORT));
  let others: string[] = [];
  return async (_abort, refuse) => {
    const connection = await nats.connect({ ...options, servers: [...named, ...others] }).catch((error) => {
      if (error instanceof nats.AuthorizationError) throw unauthenticatedError(settings.url);
      throw unreachableError(settings.url, reasonOf(error));
    });
    others = connection.info?.connect_urls ?? [];
    void hearRefusals(nats, connection, refuse);
    return new NatsLink(connection, settings);
  };
}
