// What Genesis's page asks. It asks again every moment, which is how a hand edit shows, on any file system.
import type { Context } from "hono";
import * as z from "zod";
import { pointSchema } from "../../brain/design/positions.ts";
import { editSchema, type Studio } from "../../brain/design/studio.ts";
import type { Trial } from "../../brain/project/trial.ts";
import { inputIn } from "../../signals/receptors/receptor.ts";
import { checked, readJson } from "../request.ts";
import type { Route } from "../route.ts";
import { pageRoutes } from "./pages.ts";

const moves = z.object({ positions: z.array(z.tuple([z.string(), pointSchema])) });
const task = z.object({ neuron: z.string(), words: z.string() });
const answer = z.object({ question: z.string(), words: z.string() });

function route(method: "get" | "post", name: string, work: (http: Context) => unknown): Route {
  return {
    method,
    path: `/api/genesis/${name}`,
    summary: "For Genesis's page.",
    isUnlisted: true,
    access: "token",
    handle: async ({ http }) => http.json((await work(http)) ?? {}),
  };
}

function post<Input extends z.ZodType>(name: string, input: Input, work: (given: z.output<Input>) => unknown): Route {
  return route("post", name, async (http) => work(checked(input, await readJson(http))));
}

export function genesisRoutes(studio: Studio, trial: Trial): Route[] {
  return [
    route("get", "board", () => studio.board()),
    route("get", "code", ({ req }) => studio.code(req.query("key") ?? "")),
    route("post", "init", () => studio.init()),
    post("edit", editSchema, (edit) => studio.edit(edit)),
    route("post", "undo", () => studio.undo()),
    route("post", "redo", () => studio.redo()),
    post("move", moves, ({ positions }) => studio.move(positions)),
    route("get", "trial", () => trial.report()),
    route("post", "run", () => trial.run(studio.board().version)),
    route("post", "stop", () => trial.stop()),
    post("task", task, ({ neuron, words }) => trial.send(neuron, inputIn(words))),
    post("answer", answer, ({ question, words }) => trial.answer(question, words)),
    ...pageRoutes("genesis"),
  ];
}
