// Real servers for the buses, each on a free loopback port.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { onTestFinished, type TestContext } from "vitest";
import { programsOnPath } from "../model/search-path.ts";
import { type BrokerOptions, startBroker } from "../signals/synapse/broker.ts";
import { requireProgram, requireService } from "./programs.ts";

export interface TestServer {
  url: string;
  port: number;
  /** Ends it, with no warning to its clients. */
  stop(): Promise<void>;
  /** Starts it again, on the same port. */
  start(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  const connected = await once(socket, "connect").catch(() => undefined);
  socket.destroy();
  return connected !== undefined;
}

async function serve(scheme: string, port: number, [program = "", ...args]: string[]): Promise<TestServer> {
  let child: ChildProcess | undefined;
  const kill = (): void => void child?.kill("SIGKILL");
  const start = async (): Promise<void> => {
    let output = "";
    child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"] });
    child.stderr?.on("data", (chunk) => {
      output = (output + chunk).slice(-4000);
    });
    process.once("exit", kill);
    while (!(await isListening(port))) {
      if (child.exitCode !== null || child.signalCode !== null) throw new Error(`${program} ended:\n${output}`);
      await sleep(20);
    }
  };
  const stop = async (): Promise<void> => {
    process.off("exit", kill);
    if (child?.kill("SIGKILL")) await once(child, "exit");
  };
  await start();
  return { url: `${scheme}://127.0.0.1:${port}`, port, start, stop };
}

/** Our TCP broker, until the test ends. */
export async function testBroker(options: BrokerOptions = {}): Promise<TestServer> {
  const open = (port: number): ReturnType<typeof startBroker> =>
    startBroker({ onTrouble: () => undefined, ...options, port });
  let broker = await open(0);
  const { url, port } = broker;
  const stop = (): Promise<void> => broker.close();
  onTestFinished(stop);
  const start = async (): Promise<void> => {
    broker = await open(port);
  };
  return { url, port, start, stop };
}

/** A NATS server of the test's own, until it ends. Debian puts the program in /usr/sbin. */
export async function testNats(context: TestContext, ...flags: string[]): Promise<TestServer> {
  const found = [...programsOnPath("nats-server"), "/usr/sbin/nats-server"].find(existsSync);
  const port = await freePort();
  const words = [requireService(context, found, "nats-server"), "--addr", "127.0.0.1", "--port", `${port}`, ...flags];
  const server = await serve("nats", port, words);
  onTestFinished(server.stop);
  return server;
}

export const KAFKA_PASSWORD = "p@ss/word";

function kafkaProperties(folder: string, [port, saslPort, controllerPort]: number[]): string {
  return `
    process.roles=broker,controller
    node.id=1
    controller.quorum.voters=1@127.0.0.1:${controllerPort}
    controller.listener.names=CONTROLLER
    listeners=PLAINTEXT://127.0.0.1:${port},SASL_PLAINTEXT://127.0.0.1:${saslPort},CONTROLLER://127.0.0.1:${controllerPort}
    listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
    sasl.enabled.mechanisms=PLAIN
    listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_cosm="${KAFKA_PASSWORD}";
    log.dirs=${join(folder, "data")}
    log.cleaner.enable=false
    log.index.size.max.bytes=65536
    offsets.topic.num.partitions=1
    offsets.topic.replication.factor=1
    group.initial.rebalance.delay.ms=0
    broker.heartbeat.interval.ms=250
    broker.session.timeout.ms=3000
  `;
}

export interface KafkaServer extends TestServer {
  /** Where it wants the user `cosm` and KAFKA_PASSWORD. */
  saslPort: number;
  remove(): Promise<void>;
}

/** A Kafka of one node. It takes seconds to start, so a file's tests share one, and the last removes it. */
export async function startKafka(context: TestContext): Promise<KafkaServer> {
  const what = "Kafka (node scripts/with-brokers.mjs npm test, or set COSM_TEST_KAFKA_JARS)";
  const jars = requireService(context, process.env.COSM_TEST_KAFKA_JARS || undefined, what);
  const java = requireProgram(context, "java");
  const quick = ["-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-cp", join(jars, "*")];
  const folder = mkdtempSync(join(tmpdir(), "cosm-kafka-"));
  const [port, saslPort, file] = [await freePort(), await freePort(), join(folder, "server.properties")];
  writeFileSync(file, kafkaProperties(folder, [port, saslPort, await freePort()]));
  const format = ["format", "--config", file, `--cluster-id=${randomBytes(16).toString("base64url")}`];
  await promisify(execFile)(java, [...quick, "kafka.tools.StorageTool", ...format]);
  const server = await serve("kafka", port, [java, ...quick, "kafka.Kafka", file]);
  const remove = (): Promise<void> => server.stop().then(() => rmSync(folder, { recursive: true, force: true }));
  return { ...server, saslPort, remove };
}
