import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { parseAddress } from "./address.ts";
import { connectSynapse } from "./connect.ts";
import { loadClient } from "./third-party.ts";

test.for([
  ["cosmo://", { servers: [{ host: "127.0.0.1", port: undefined }] }],
  [" COSMO://[::1]:7171/ ", { servers: [{ host: "::1", port: 7171 }], shown: "cosmo://[::1]:7171" }],
  ["kafka://ann:a:b@c/d@one:1,two?tls", { username: "ann", password: "a:b@c/d", shown: "kafka://one:1,two" }],
  ["nats://ann:p%2C@one,nats://ann:p%2C@two", { password: "p,", servers: [{ host: "one" }, { host: "two" }] }],
] as const)("reads the URL %s", ([url, address]) => expect(parseAddress(url)).toMatchObject(address));

test.for([
  "ann:secret@127.0.0.1",
  "amqp://ann:secret@127.0.0.1",
  "nats://ann:secret",
  "nats://ann:secret%@127.0.0.1:1",
  "nats://127.0.0.1:1?password=secret",
  "nats://127.0.0.1:1?tls=secret",
  "cosmo://ann:secret@127.0.0.1:1",
  "cosmo://127.0.0.1:70000",
])("refuses the URL %s without quoting it", async (url) => {
  await expect(connectSynapse(url)).rejects.toMatchObject({
    code: "usage",
    message: expect.not.stringContaining("secret"),
  });
});

test.for([
  ["INFO {}\r\n", "is not a broker of Signals"],
  ["", "no answer in 500 ms"],
])("gives up on a server that greets with %j", async ([greeting = "", reason = ""]) => {
  const server = createServer((socket) =>
    socket
      .on("error", () => undefined)
      .resume()
      .write(greeting),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `cosmo://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const timeoutMs = greeting ? 60_000 : 500;
  await expect(connectSynapse(url, { timeoutMs, onTrouble: () => undefined })).rejects.toThrow(reason);
});

test("says which client to install", async () => {
  const name = "@cosm/absent";
  await expect(loadClient(name, () => import(name))).rejects.toMatchObject({
    code: "not_installed",
    hint: expect.stringContaining(`npm install ${name}`),
  });
});
