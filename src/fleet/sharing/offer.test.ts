import { expect, test } from "vitest";
import { ID, nucleated, stepOf } from "../../testing/contract/moves.ts";
import { offerLines } from "./offer.ts";

test("shows all that would run, and lets none of it hide or pose as another line", () => {
  const steps = [
    stepOf("one", { command: ["sh", "-c", "ls\r\x1b[2K#\u202e"], env: { PATH: "/x y" }, gates: [["make", ""]] }),
    stepOf("two", {
      kind: "agent",
      command: undefined,
      needs: ["one"],
      prompt: "Do\r\nStep x\u{e0041}",
      adapter: "aider",
    }),
  ];
  const { spec } = nucleated({ title: "Tidy\nup", steps, gates: [["go", "test"]], variables: { a: "b" } });
  expect(offerLines({ molecule: ID, from: null, by: "ann", time: "", spec }).join("\n")).toBe(
    String.raw`mol-0000000a "Tidy\nup"
  from        ann in a linked universe that you may not read
  role        builder
  formula     pair
  lands on    main
  network     allowed
  variables   a=b
  gates       go test
Step one (command)
  runs        sh -c "ls\r\u001b[2K#\u{202e}"
  environment PATH="/x y"
  gates       make ""
Step two (agent)
  after       one
  adapter     aider
  prompt      > Do
              > Step x\u{e0041}`,
  );
});
