import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "@nats-io/transport-node";
import { expect, test } from "vitest";
import { testNats } from "../../testing/brokers.ts";
import { requireProgram } from "../../testing/programs.ts";
import { scratch } from "../../testing/repository.ts";
import { eventually, hear, joinBus, kindsOf, numbered, send, synapseContract } from "../../testing/synapse-contract.ts";

synapseContract({
  open: testNats,
  async sendRaw(url, subject, frames): Promise<void> {
    const connection = await connect({ servers: url });
    for (const frame of frames) connection.publish(subject, frame);
    await connection.drain();
  },
});

test("signs in with a password or a token, and never shows either", async (context) => {
  const { port } = await testNats(context, "--user", "ann", "--pass", "p@ss/word");
  const [synapse] = await joinBus(`nats://ann:p%40ss%2Fword@127.0.0.1:${port}`);
  expect(synapse.url).toBe(`nats://127.0.0.1:${port}`);
  await expect(joinBus(`nats://ann:wrong@127.0.0.1:${port}`)).rejects.toMatchObject({
    code: "unauthenticated",
    message: `nats://127.0.0.1:${port} wants other credentials`,
  });
  await joinBus(`nats://secret@127.0.0.1:${(await testNats(context, "--auth", "secret")).port}`);
});

test("tells of what the server does not allow", async (context) => {
  const file = join(scratch(), "nats.conf");
  const permissions = "{ publish: { deny: closed }, subscribe: { deny: closed } }";
  writeFileSync(
    file,
    `max_payload: 1000\nauthorization { users: [{ user: a, password: b, permissions: ${permissions} }] }`,
  );
  const [synapse, troubles] = await joinBus(`nats://a:b@127.0.0.1:${(await testNats(context, "--config", file)).port}`);
  await expect(synapse.publish("open", numbered(0, { text: "x".repeat(1000) }))).rejects.toMatchObject({
    code: "too_large",
  });
  await expect(send(synapse, "closed", [1])).rejects.toMatchObject({ code: "forbidden" });
  await hear(synapse, "closed");
  const [heard] = await hear(synapse, "open");
  await send(synapse, "open", [2]);
  await eventually(() => expect([heard, kindsOf(troubles)]).toEqual([[2], ["refused", "refused"]]));
});

test("speaks TLS to a server that it can trust, and never falls back to plain text", async (context) => {
  const folder = scratch();
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext";
  const words = [...request.split(" "), "subjectAltName=IP:127.0.0.1,DNS:localhost", "-keyout", key, "-out", cert];
  execFileSync(requireProgram(context, "openssl"), words, { stdio: "ignore" });
  const { port } = await testNats(context, "--tlscert", cert, "--tlskey", key);
  await joinBus(`tls://127.0.0.1:${port}?ca=${cert}`);
  for (const url of [`tls://127.0.0.1:${port}`, `${(await testNats(context)).url}?tls=true`])
    await expect(joinBus(url)).rejects.toMatchObject({ code: "unreachable" });
});
