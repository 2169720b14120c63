// The ceiling for one task at a time over TCP: the same three processes, passing bytes on without reading them.
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const [part, url, planText] = process.argv.slice(2);
const { input, seconds } = JSON.parse(planText);

if (part === "broker") {
  const ends = [];
  const server = createServer({ noDelay: true }, (socket) => {
    const other = 2 - ends.push(socket);
    socket.on("data", (bytes) => ends[other].write(bytes)).on("error", () => {});
  }).listen(0, "127.0.0.1", () => console.log(JSON.stringify({ url: String(server.address().port) })));
} else {
  let trips = 0;
  const socket = connect({ host: "127.0.0.1", port: Number(url), noDelay: true }).on("data", (bytes) => {
    trips++;
    socket.write(bytes);
  });
  if (part === "worker") socket.once("connect", () => console.log("{}"));
  else {
    socket.write(JSON.stringify(input));
    await sleep(seconds * 500);
    trips = 0;
    await sleep(seconds * 1000);
    console.log(JSON.stringify({ rate: trips / seconds }));
    process.exit();
  }
}
