// A proxy before a test's server, which sees every request and can fail any of them.
import { once } from "node:events";
import { createServer, request as forward, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export interface Answer {
  status: number;
  headers?: Record<string, string | string[] | undefined>;
  body?: Uint8Array | string;
}

/** Gives what the client gets; with nothing, its connection is dropped. `deliver` may be called at any time, or never. */
export type Fault = (deliver: () => Promise<Answer & { body: Buffer }>) => Promise<Answer | undefined>;

export const loseAnswer: Fault = (deliver) => deliver().then(() => undefined);

export async function relayTo(target: string) {
  const faults: { last: string | RegExp; fault: Fault; times: number }[] = [];
  const seen: { last: string; sent: number; received: number }[] = [];
  const server = createServer(async (incoming, outgoing) => {
    const body = Buffer.concat(await incoming.toArray());
    const { method, headers, url: path = "" } = incoming;
    const deliver = async () => {
      const [response] = (await once(forward(relay.target + path, { method, headers }).end(body), "response")) as [
        IncomingMessage,
      ];
      const { "content-type": type, "retry-after": after = "0" } = response.headers;
      const answer = Buffer.concat(await response.toArray());
      return {
        status: response.statusCode ?? 0,
        headers: { "content-type": type, "retry-after": after },
        body: answer,
      };
    };
    const last = path.replace(/.*\//, "");
    const due = faults.find(
      (one) => (typeof one.last === "string" ? one.last === last : one.last.test(last)) && one.times > 0,
    );
    if (due) due.times--;
    const answer = await (due ? due.fault(deliver) : deliver()).catch(() => undefined);
    seen.push({ last, sent: body.length, received: answer?.body?.length ?? 0 });
    if (answer) outgoing.writeHead(answer.status, answer.headers).end(answer.body);
    else outgoing.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(stop);
  const relay = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    target,
    stop,
    /** For the next requests whose path ends in `last`. */
    fail: (last: string | RegExp, fault: Fault, times = 1) => void faults.push({ last, fault, times }),
    /** The requests that `work` makes, and the bytes that go each way. */
    async traffic(work: () => Promise<unknown>) {
      seen.length = 0;
      await work();
      const total = (way: "sent" | "received") => seen.reduce((sum, one) => sum + one[way], 0);
      return { requests: seen.map(({ last }) => last), sent: total("sent"), received: total("received") };
    },
  };
  return relay;
}
