// Stands in for an agent: it does the step of change.toml that its environment names.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const { COSM_STEP: step, MISSION_TALLY: tally, MISSION_SLOW: slow = "" } = process.env;
const variable = (name) => process.env[`COSM_VAR_${name.toUpperCase()}`];
const label = `${variable("name")}.${step}`;

// The demo counts the runs of each step here, apart from cosm's records, and slows some down so as to kill them.
if (tally) appendFileSync(tally, `${label}\n`);
if (slow.split(" ").includes(label)) await sleep(120_000);

if (step === "code") {
  const text = readFileSync(variable("file"), "utf8");
  if (!text.includes(variable("old"))) throw new Error(`${variable("file")} does not have ${variable("old")}`);
  writeFileSync(variable("file"), text.split(variable("old")).join(variable("new")));
} else {
  const test = `import unittest
from datetime import date

from pricing import ${variable("check").split(".", 1)[0]}


class PriceTest(unittest.TestCase):
    def test_${variable("name")}(self):
        self.assertEqual(${variable("check")})
`;
  writeFileSync(`pricing/tests/test_${variable("name")}.py`, test);
}
