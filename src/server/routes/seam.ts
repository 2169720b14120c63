// The Universe interface as a route, for cosm's own client. src/remote/wire.ts says what each method takes.
import * as z from "zod";
import { remember } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { openMessage } from "../../remote/codec.ts";
import type { SeamAnswer, SeamRequest } from "../../remote/protocol.ts";
import * as parts from "../../remote/schemas.ts";
import { type InputOf, type Method, type Row, WIRE } from "../../remote/wire.ts";
import type { WriteRequest } from "../../universe/requests.ts";
import type { Route, UniverseCall } from "../route.ts";
import { contentsAtHand, keepUnrecorded } from "./seam/contents-at-hand.ts";
import { checkPaths, GUARDS } from "./seam/guards.ts";
import { answer, assertMeant, bodyOf, parsed } from "./seam/messages.ts";
import { tokenName, withShortNames } from "./seam/names.ts";
import { answerOnce } from "./seam/repeats.ts";
import { awaitPartOfTurn } from "./seam/turns.ts";

/** Any method's, as far as the route itself looks into it. */
type Input = Partial<WriteRequest> & { agent_id?: string };

/** The names in these are under a hash, so they are given as they are stored. */
const HASHED_ANSWERS = new Set<Method>(["appendMoves", "importMolecule", "handMolecule"]);
/** Waiting, and heartbeats, would drown the audit log. */
const UNAUDITED = new Set<Method>(["awaitTurn", "claimQueue", "heartbeat"]);

const schemas = new Map<Method, z.ZodType<SeamRequest>>();

function rowOf(method: string): Row<object> {
  const row = Object.hasOwn(WIRE, method) && WIRE[method as Method];
  if (row) return row as Row<object>;
  throw new CosmError("invalid", `This server does not offer ${method}`, "If cosm asked for it, upgrade the server.");
}

function nameAgent({ caller, note }: UniverseCall, input: Input, unnamed?: string): void {
  if (input.agent_id) input.agent_id = tokenName(caller, input.agent_id, unnamed);
  if (input.agent === undefined) return;
  input.agent = tokenName(caller, input.agent, unnamed);
  note({ agent: input.agent });
}

function run(call: UniverseCall, method: Method, input: Input): Promise<unknown> {
  if (method === "awaitTurn") return awaitPartOfTurn(call, input as InputOf<"awaitTurn">);
  return call.universe[method](input as never);
}

async function serve(call: UniverseCall): Promise<SeamAnswer> {
  await assertMeant(call);
  const method = call.http.req.param("method") as Method;
  const row = rowOf(method);
  call.note({ action: method, readOnly: row.level === "read" || UNAUDITED.has(method) });
  call.require(row.level);
  const message = openMessage(...(await bodyOf(call)));
  const contents = await contentsAtHand(call, message.hashes);
  if (Array.isArray(contents)) {
    call.note({ readOnly: true });
    return { lacks: contents };
  }
  const schema = remember(schemas, method, () =>
    z.object({ input: z.object(row.input(parts)), unnamed: parts.maybeWord, id: parts.requestId.optional() }),
  );
  const request = parsed(schema, message.value(contents));
  const input = request.input as Input;
  const isRenamed = tokenName(call.caller, input.agent ?? "") !== (input.agent ?? "");
  const knowsShortNames = method === "listLeases" || (isRenamed && !HASHED_ANSWERS.has(method));
  nameAgent(call, input, request.unnamed);
  if (input.action) call.note({ action: input.operation, type: input.action.type });
  checkPaths(input);
  await GUARDS[method]?.(input as never, call);
  keepUnrecorded(call.name, input);
  const output = await answerOnce(call, request.id, () => run(call, method, input));
  return { output: knowsShortNames ? withShortNames(call.caller, output) : output };
}

export const seamRoutes: Route[] = [
  {
    method: "post",
    path: "/api/universes/{universe}/seam/{method}",
    summary: "Call a method of the Universe interface",
    isUnlisted: true,
    access: "read",
    handle: async (call) => answer(call, await serve(call)),
  },
];
