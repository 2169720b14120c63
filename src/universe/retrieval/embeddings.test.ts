import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { search } from "../../operations/finding.ts";
import { runOperation } from "../../operations/operation.ts";
import { errorReply, type Step, startModelServer } from "../../testing/model-server.ts";
import { type Files, refusal, repository, SHOP, scratch, seatAt } from "../../testing/repository.ts";

const sqliteVec = vi.hoisted(() => ({ isMissing: false }));
vi.mock("sqlite-vec", async (original) => {
  const { getLoadablePath } = await original<typeof import("sqlite-vec")>();
  return { getLoadablePath: () => getLoadablePath() + (sqliteVec.isMissing ? ".missing" : "") };
});

/** A model that knows a few synonyms. */
const TOPICS = [/^tax|levy/, /^discount|rebate/, /^pay|purchase/, /boat|ship/];
const embedding: Step = ({ body }) => {
  const texts = body.input as string[];
  const data = texts.map((text) => ({ embedding: [...TOPICS.map((topic) => Number(topic.test(text))), 0.2] }));
  return { status: 200, body: { data, usage: { prompt_tokens: texts.length } } };
};

async function withModel(files: Files = SHOP, model = "compatible:e") {
  const server = await startModelServer([], embedding);
  for (const [name, value] of Object.entries({ ...server.env, COSM_MODEL_EMBEDDING_SMALL: model }))
    vi.stubEnv(name, value);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await server.close();
  });
  const alice = await repository(files);
  const find = (query: string, more = {}) => alice.run("search", { query, ...more });
  /** What the model has been given since this was last asked. */
  const sent = () => server.requests.splice(0).flatMap(({ body }) => body.input as string[]);
  return { alice, server, find, sent };
}

const MANY = { ...SHOP, "a.py": Array.from({ length: 200 }, (_, at) => `def f${at}():\n    pass\n`).join("\n\n") };
const TAX = { address: "shop/prices.py#tax", match: "meaning" };

test("finds by meaning what shares no word, and names still come first", async () => {
  const { find } = await withModel();
  expect((await find("levy")).results[0]).toMatchObject({ ...TAX, text: expect.stringContaining("def tax") });
  expect((await find("levy", { by: "words" })).results).toEqual([]);
  expect((await find("size", {})).results[0]).toMatchObject({ address: "shop/prices.py#Cart.size", match: "name" });
  expect((await find("levy", { paths: ["shop/checkout.py"] })).results).not.toContainEqual(
    expect.objectContaining(TAX),
  );
});

test("embeds each version once, and what has changed on disk before answering", async () => {
  const { alice, find, sent } = await withModel();
  await find("levy");
  sent();
  alice.type("shop/prices.py", "return 0", "return 0  # ships");
  alice.write({ "shop/checkout.py": SHOP["shop/checkout.py"].replaceAll("\n", "\r\n") });
  const { results, warnings } = await find("boat", { by: "meaning" });
  expect([results[0].address, warnings]).toEqual(["shop/prices.py#discount", undefined]);
  expect(sent()).toEqual(["boat", "discount: def discount(amount): return 0 # ships"]);
  expect((await alice.run("gc", { keepDays: 0 })).removed.vectors).toBe(1);
});

test("sends nothing unless the role is set, whatever a repository's files say, nor from a server", async () => {
  const planted = 'roles.embedding-small = "compatible:e"';
  const files = { ...SHOP, "models.toml": planted, "cosm/models.toml": planted, ".config/cosm/models.toml": planted };
  const { alice, find, sent } = await withModel(files, "");
  expect(Object.keys(await find("tax"))).toEqual(["results", "total", "offset"]);
  expect((await refusal(find("tax", { by: "meaning" }), "provider")).hint).toContain("COSM_MODEL_EMBEDDING_SMALL");
  vi.stubEnv("COSM_MODEL_EMBEDDING_SMALL", "compatible:e");
  await runOperation(search, { query: "tax" }, { agent: "bob", cwd: "", universe: alice.universe });
  expect(sent()).toEqual([]);
});

test("a large universe is embedded only when asked, and that resumes", async () => {
  const { alice, server, find, sent } = await withModel(MANY);
  expect((await find("tax")).warnings).toEqual([
    { code: "words_only", message: expect.stringContaining("cosm embed") },
  ]);
  expect(await alice.run("embed", { dryRun: true })).toMatchObject({ embedded: 0, missing: 206 });
  expect(sent()).toEqual(["tax", "length"]);
  server.steps.push(embedding, embedding, embedding, errorReply(402, "empty"));
  await refusal(alice.run("embed"), "provider");
  expect(await find("tax")).toMatchObject({
    results: expect.arrayContaining([expect.objectContaining({ address: TAX.address })]),
    embeddings: { embedded: 128, missing: 78 },
    warnings: [{ code: "not_embedded" }],
  });
  expect(await alice.run("embed")).toEqual({ model: "compatible:e", embedded: 78, missing: 0, total: 206, tokens: 79 });
  expect((await find("levy")).results[0]).toMatchObject(TAX);
});

test("when the provider fails, words answer and say so", async () => {
  const { server, find } = await withModel();
  server.steps.push(errorReply(503, "down"));
  expect(await find("discount")).toMatchObject({ results: [{ match: "name" }], warnings: [{ code: "words_only" }] });
});

test("a local model says what to install", async () => {
  const { find } = await withModel(SHOP, "local:Xenova/all-MiniLM-L6-v2");
  expect((await find("tax")).warnings?.[0].message).toContain("npm install --global @huggingface/transformers");
});

test("of a symbol that holds a secret only the name is sent", async () => {
  const token = ["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_");
  const { alice, sent } = await withModel({});
  alice.write({ "a.py": `DB_PASSWORD = "hunter2"\nLIMIT = 3\n\n\ndef log_in():\n    return "${token}"\n` });
  await alice.run("embed");
  expect(sent().sort()).toEqual(["DB PASSWORD:", "LIMIT: LIMIT = 3", "length", "log in:"]);
});

test("without the extension a universe with vectors opens, is sound, backs up, and searches by words", async () => {
  const { alice } = await withModel();
  await alice.run("embed");
  sqliteVec.isMissing = true;
  onTestFinished(() => void Object.assign(sqliteVec, { isMissing: false }));
  const bare = await seatAt(alice.root);
  expect((await bare.run("fsck")).problems).toEqual([]);
  await bare.run("backup", { file: join(scratch(), "copy.db") });
  expect(await bare.run("search", { query: "discount" })).toMatchObject({
    results: [{ match: "name" }],
    warnings: [{ code: "words_only", message: expect.stringContaining("no vector extension") }],
  });
  await refusal(bare.run("embed"), "invalid");
});
