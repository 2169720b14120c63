import { expect, test } from "vitest";
import { refusal } from "../testing/repository.ts";
import { testServer } from "../testing/server.ts";

const calling = (name: string, used: string) => ({
  [`${name}/__init__.py`]: `import ${used}\n\ndef run():\n    return ${used}.run()\n`,
});

/** `web` uses `secret`, which uses `core`; `tool` uses `core` too. */
async function linked() {
  const server = await testServer();
  await server.seed("acme/core", { "core/__init__.py": "def run():\n    return 1\n" });
  for (const [name, used] of [
    ["secret", "core"],
    ["web", "secret"],
    ["tool", "core"],
  ]) {
    await server.seed(`acme/${name}`, calling(name, used));
    const made = await server.admin.run(`acme/${name}`, "link.add", { universe: `acme/${used}` });
    expect(made).toMatchObject({ users: 1, used: 1, uses: [`acme/${used}`] });
  }
  const grants = ["core", "web", "tool"].map((name) => ({ universe: `acme/${name}`, level: "write" as const }));
  return { ...server, ann: await server.token({ name: "ann", grants }) };
}

test("a radius crosses links, but not into or through a universe that the caller may not read", async () => {
  const { admin, ann } = await linked();
  const reached = async (client: typeof admin) =>
    (await client.run("acme/core", "impact", { symbol: "run" })).linked?.map((one) => `${one.depth} ${one.universe}`);
  expect(await reached(admin)).toEqual(["1 acme/secret", "1 acme/tool", "2 acme/web"]);
  expect(await reached(ann)).toEqual(["1 acme/tool"]);

  const source = "def run(times):\n    return times\n";
  const written = await ann.run("acme/core", "edit", { symbol: "run", source, intent: "Count" });
  expect(written.warnings).toMatchObject([{ code: "must_follow", universe: "acme/tool" }]);
  const told = [
    written,
    await ann.run("acme/core", "universe.inspect", { symbol: "run" }),
    await ann.run("acme/core", "link.list"),
    await ann.run("acme/web", "link.list"),
    await ann.run("acme/web", "config"),
    await ann.run("acme/web", "op.log"),
  ];
  expect(JSON.stringify(told)).not.toContain("secret");
});

test("a hidden universe cannot be told from a missing one, and a reader cannot link", async () => {
  const { ann, token } = await linked();
  for (const operation of ["link.add", "link.remove"] as const) {
    const [hidden, missing] = await Promise.all(
      ["acme/secret", "acme/absent"].map((universe) =>
        refusal(ann.run("acme/web", operation, { universe }), "not_found"),
      ),
    );
    expect([hidden.message.replace("secret", "absent"), hidden.hint]).toEqual([missing.message, missing.hint]);
  }
  const reader = await token({ name: "rob", grants: [{ universe: "acme/*", level: "read" }] });
  await refusal(reader.run("acme/web", "link.add", { universe: "acme/core" }), "forbidden");
});

test("a universe that takes a deleted one's name does not take its links", async () => {
  const { admin, hub, seed } = await linked();
  await hub.remove("acme/tool");
  await seed("acme/tool", calling("tool", "core"));
  expect((await admin.run("acme/core", "link.list")).used_by).toEqual(["acme/secret"]);
});
