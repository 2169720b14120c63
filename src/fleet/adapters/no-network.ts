// A network namespace that has only a loopback of its own, and the ports of this machine that the user lets through.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { CosmError } from "../../model/errors.ts";
import { programsOnPath } from "../../model/search-path.ts";

/** From a user namespace of its own, not even root can step back into the machine's network. */
const NAMESPACE = "--dev-bind / / --unshare-user --unshare-net --die-with-parent".split(" ");

/** Runs inside: carries each port to the socket of that name, and then runs the program. */
const RELAY = `
const [folder, ports, program, ...words] = process.argv.slice(1);
const net = require("node:net"), { pipeline } = require("node:stream");
const carry = (port) => new Promise((ready) => net
  .createServer({ allowHalfOpen: true }, (one) => pipeline(one, net.connect({ path: folder + "/" + port, allowHalfOpen: true }), one, () => {}))
  .listen(port, "127.0.0.1", ready));
Promise.all(ports.split(",").map(carry)).then(() => require("node:child_process")
  .spawn(program, words, { stdio: "inherit" })
  .on("error", (error) => { require("node:fs").writeSync(2, error.message + "\\n"); process.exit(127); })
  .on("exit", (code) => process.exit(code ?? 137)));`;

/** They are the user's to choose, and no formula's. */
function openPorts(): number[] {
  const given = process.env.COSM_FLEET_OPEN_PORTS?.split(/[\s,]+/).filter(Boolean) ?? [];
  const ports = given.map(Number);
  if (ports.every((port) => Number.isInteger(port) && port >= 1024 && port <= 65_535)) return [...new Set(ports)];
  const message = `COSM_FLEET_OPEN_PORTS is ${given.join(",")}`;
  throw new CosmError("usage", message, "Give ports from 1024 to 65535, with commas between them.");
}

async function carrying(port: number, folder: string): Promise<Server> {
  const server = createServer({ allowHalfOpen: true }, (inner) =>
    pipeline(inner, connect({ host: "127.0.0.1", port, allowHalfOpen: true }), inner, () => {}),
  );
  await once(server.listen(join(folder, String(port))), "listening");
  return server;
}

/** Gives `run` the words that run these with no network. Where that cannot be done, nothing runs. */
export async function withoutNetwork<Result>(
  words: readonly string[],
  run: (words: string[]) => Promise<Result>,
): Promise<Result> {
  const [bubblewrap] = process.platform === "linux" ? programsOnPath("bwrap") : [];
  if (!bubblewrap) {
    const hint = 'Install bubblewrap, which needs Linux, or use egress = "allow".';
    throw new CosmError("not_installed", "The network cannot be denied on this machine", hint);
  }
  const ports = openPorts();
  if (ports.length === 0) return run([bubblewrap, ...NAMESPACE, "--", ...words]);
  const folder = mkdtempSync(join(tmpdir(), "cosm-ports-"));
  const servers = await Promise.all(ports.map((port) => carrying(port, folder)));
  try {
    return await run([
      bubblewrap,
      ...NAMESPACE,
      "--",
      process.execPath,
      "-e",
      RELAY,
      "--",
      folder,
      ports.join(),
      ...words,
    ]);
  } finally {
    for (const server of servers) server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
