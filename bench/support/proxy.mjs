// A TCP proxy on loopback that loses connections on demand.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/** `shouldCut` is asked of each chunk. A cut chunk is never delivered, so a request, or its answer, is lost. */
export async function startProxy(port, shouldCut) {
  const sockets = new Set();
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: "127.0.0.1", noDelay: true });
    const cut = () => [near, far].map((socket) => socket.destroy());
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on("data", (chunk) => (shouldCut(chunk) ? cut() : to.write(chunk)));
      from.on("error", cut).on("end", () => to.end());
      from.on("close", () => sockets.delete(from));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: server.address().port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
