// One writer of the fairness benchmark. It says when it is ready, waits to be started, and sends back its edits' times.
import { once } from "node:events";
import { openUniverse } from "../../dist/index.js";
import { recordStep } from "./edits.mjs";
import { repeatFor } from "./measure.mjs";

const [folder, step] = process.argv.slice(2);
const opened = await openUniverse(folder);
await recordStep(opened.universe, step, -2);
process.send("ready");
const [{ seconds }] = await once(process, "message");
const timesMs = await repeatFor(seconds, (count) => recordStep(opened.universe, step, count));
await opened.close();
process.send(timesMs);
