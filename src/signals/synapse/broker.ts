// The local TCP broker. It reads subjects and never Signals: a receiver checks those for itself.
import { once } from "node:events";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";
import { CosmError, systemCode } from "../../model/errors.ts";
import type { Fields } from "../envelope.ts";
import { checkNamespace } from "../subjects.ts";
import { hostAndPort } from "./address.ts";
import { BrokerClient, type BrokerSubscription } from "./broker-client.ts";
import { Namespaces } from "./broker-namespaces.ts";
import { DELIVERY_BYTES, MAX_LINE_BYTES, parseLine, readLines } from "./lines.ts";
import { Router } from "./router.ts";
import { DEFAULT_HOST, DEFAULT_PORT, MAX_PENDING_BYTES, type Report, reporter } from "./settings.ts";
import type { SynapseOptions } from "./synapse.ts";

export interface BrokerOptions extends Pick<SynapseOptions, "onTrouble"> {
  /** By default loopback. Nothing is authenticated: whoever reaches the port can be anyone. */
  host?: string;
  /** By default 7070; 0 takes any that is free. */
  port?: number;
  /** Every namespace is carried. This one is listed too, and a client that asks to stop it stops the broker. */
  namespace?: string;
  /** How much may wait for one slow client. By default 16 MiB. */
  maxPendingBytes?: number;
}

export interface Broker {
  readonly url: string;
  readonly port: number;
  readonly isLoopback: boolean;
  /** Resolves when it has stopped, whoever asked. */
  readonly closed: Promise<void>;
  close(): Promise<void>;
}

const PUB_HEAD = '{"op":"pub",';
/** A `pub` line as both SDKs write it. Matching proves that it is JSON, so that its tail is passed on as it came. */
const PLAIN_PUB =
  /^\{"op":"pub","subject":"([\w.-]+)","frame":"[ !#-[\]-\uffff]*(?:\\(?:["\\/bfnrt]|u[\da-f]{4})[ !#-[\]-\uffff]*)*"\}$/;
/** Any web page can make a browser send HTTP or TLS to a loopback port, with lines of the page's choosing inside. */
const isFromBrowser = (line: string): boolean => /^[A-Z]+ (?:[/*]|\S+ HTTP\/)/.test(line) || line.startsWith("\x16");
const MAX_SUBSCRIPTIONS = 10_000;
const TOO_LONG = `a line must be under ${MAX_LINE_BYTES} bytes`;

const isName = (value: unknown): value is string => typeof value === "string" && value !== "";

class Exchange {
  readonly clients = new Set<BrokerClient>();
  readonly namespaces = new Namespaces();
  readonly #router = new Router<BrokerSubscription>();

  accept(socket: Socket, maxPendingBytes: number, report: Report): void {
    const client = new BrokerClient(socket, maxPendingBytes, report);
    this.clients.add(client);
    socket.on("error", () => socket.destroy()).once("close", () => this.#release(client));
    client.answer({ op: "welcome" });
    let isFirst = true;
    readLines(socket, MAX_LINE_BYTES, (line, isCut) => {
      if (isFirst && isFromBrowser(line)) {
        socket.destroy();
        report({ kind: "refused", message: "Dropped a connection that spoke HTTP or TLS" });
      } else if (isCut) client.refuse("oversized", TOO_LONG);
      else this.#read(client, line);
      isFirst = false;
    });
  }

  #read(client: BrokerClient, line: string): void {
    const subject = PLAIN_PUB.exec(line)?.[1];
    const message = subject === undefined ? parseLine(line) : undefined;
    if (subject !== undefined) this.#forward(client, subject, line);
    else if (message) this.#obey(client, message);
    else client.refuse("malformed", "bad JSON: a line must be one object");
  }

  #obey(client: BrokerClient, message: Fields): void {
    const { op } = message;
    if (op === "pub") this.#publish(client, message);
    else if (op === "sub") this.#subscribe(client, message);
    else if (op === "unsub") this.#unsubscribe(client, message.sub_id);
    else {
      const answer = this.#answerTo(client, message);
      if (answer) client.answer(answer);
      else client.refuse("malformed", isName(op) ? `unknown op ${JSON.stringify(op.slice(0, 60))}` : "missing op");
    }
  }

  #answerTo(client: BrokerClient, { op, namespace, transport }: Fields): Fields | undefined {
    switch (op) {
      case "ping":
        return { op: "pong" };
      case "hello":
        return { op: "welcome" };
      case "ns_register":
        return this.namespaces.register(namespace, transport, client);
      case "mgmt_list":
        return this.namespaces.list();
      case "mgmt_info":
        return this.namespaces.describe(namespace, this.clients.size);
      case "mgmt_stop":
        return this.namespaces.stop(namespace);
      default:
        return undefined;
    }
  }

  #publish(client: BrokerClient, { subject, frame }: Fields): void {
    if (!isName(subject) || typeof frame !== "string") client.refuse("malformed", "pub needs a subject and a frame");
    else this.#forward(client, subject, JSON.stringify({ op: "pub", subject, frame }));
  }

  #forward(sender: BrokerClient, subject: string, pubLine: string): void {
    const limit = MAX_LINE_BYTES - DELIVERY_BYTES;
    if (pubLine.length * 3 > limit && Buffer.byteLength(pubLine) > limit) {
      sender.refuse("oversized", TOO_LONG);
      return;
    }
    this.namespaces.count(subject);
    const tail = pubLine.slice(PUB_HEAD.length);
    for (const { client, head } of this.#router.receiversOf(subject)) client.deliver(head + tail);
  }

  #subscribe(client: BrokerClient, { sub_id: id, subject, queue_group: group = null }: Fields): void {
    if (!(isName(id) || typeof id === "number") || !isName(subject) || (group !== null && typeof group !== "string")) {
      client.refuse("malformed", "sub needs a sub_id and a subject, and text or null as its queue_group");
    } else if (client.subscriptions.size >= MAX_SUBSCRIPTIONS) {
      client.refuse("refused", `a connection may have ${MAX_SUBSCRIPTIONS} subscriptions`);
    } else {
      this.#unsubscribe(client, id);
      const head = `{"op":"msg","sub_id":${JSON.stringify(id)},`;
      const subscription = {
        pattern: subject,
        queueGroup: group ?? undefined,
        isFull: () => client.isFull,
        client,
        head,
      };
      client.subscriptions.set(id, subscription);
      this.#router.add(subscription);
    }
  }

  #unsubscribe(client: BrokerClient, id: unknown): void {
    const subscription = client.subscriptions.get(id);
    if (subscription) this.#router.remove(subscription);
    client.subscriptions.delete(id);
  }

  #release(client: BrokerClient): void {
    this.clients.delete(client);
    this.namespaces.release(client);
    for (const subscription of client.subscriptions.values()) this.#router.remove(subscription);
  }
}

async function listen(server: Server, host: string, port: number): Promise<AddressInfo> {
  try {
    await once(server.listen(port, host), "listening");
    return server.address() as AddressInfo;
  } catch (error) {
    if (systemCode(error) === "EADDRINUSE") {
      const hint = "See whether a broker has it with `cosm synapse status`, or choose another with --port.";
      throw new CosmError("in_use", `Port ${port} is in use`, hint);
    }
    const hint = "Give an address of this machine as --host, and a --port from 1024 to 65535.";
    throw new CosmError("usage", `Cannot listen on ${host}, port ${port} (${systemCode(error)})`, hint);
  }
}

export async function startBroker(options: BrokerOptions = {}): Promise<Broker> {
  const { host, port = DEFAULT_PORT, namespace, maxPendingBytes = MAX_PENDING_BYTES } = options;
  const report = reporter(options.onTrouble);
  const exchange = new Exchange();
  const server = createServer((socket) => exchange.accept(socket, maxPendingBytes, report));
  const closed = new Promise<void>((resolve) => server.once("close", resolve));
  const close = (): Promise<void> => {
    if (server.listening) server.close();
    for (const client of exchange.clients) client.end();
    return closed;
  };
  if (namespace !== undefined) {
    // It waits a turn, so that whoever asked is answered first.
    exchange.namespaces.register(checkNamespace(namespace), "memory", { answer: () => void setImmediate(close) });
  }
  // To Node, an empty host means every address.
  const bound = await listen(server, host || DEFAULT_HOST, port);
  server.on("error", (error) => report({ kind: "refused", message: `Could not take a connection: ${error.message}` }));
  const isEverywhere = bound.address === "0.0.0.0" || bound.address === "::";
  const url = `cosmo://${hostAndPort({ host: isEverywhere ? DEFAULT_HOST : bound.address, port: bound.port }, port)}`;
  return { url, port: bound.port, isLoopback: /^(127\.|::1$)/.test(bound.address), closed, close };
}
