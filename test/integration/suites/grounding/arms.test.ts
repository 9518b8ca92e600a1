import { expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { scripted } from "../../../support/edited-records.js";
import {
  GAP,
  labelled,
  NONE,
  RISING,
  RIVAL,
  startPlacesServer,
} from "../../../support/grounding.js";
import { pricedApi } from "../../../support/priced-api.js";

const POLICY =
  "Before you label a post rising_destinations, check its place with verify_place, and use that " +
  "label only if the place is found. For any other post, do not call verify_place.";
const times = (value, part) => JSON.stringify(value).split(part).length - 1;

test("the model reads the policy once, where the arm puts it, and arms differ in nothing else", async () => {
  const api = await pricedApi(() => labelled(NONE));
  const flags = { suite: "grounding", arm: "all", condition: "direct,mcp", n: 1 };
  const { code, records, sent } = await api.experiment(flags);
  expect([code, records.length, sent.length]).toEqual([0, 6, 6]);

  const places = { system: [1, 0], description: [0, 1], none: [0, 0] };
  const [rest, versions] = [new Set(), {}];
  for (const [i, { arm, suiteVersions, tools }] of records.entries()) {
    const { body } = sent[i];
    expect([times(body.system, POLICY), times(body.tools, POLICY)]).toEqual(places[arm]);
    expect(times(body, POLICY)).toBe(arm === "none" ? 0 : 1);
    // Beside the policy's two mentions, only the tool's own name.
    expect(times(body, "verify_place")).toBe(arm === "none" ? 1 : 3);
    expect(tools[0].description).toBe(body.tools[0].description);
    const read = `${body.system[0].text} ${body.tools[0].description}`;
    rest.add(read.replace(POLICY, "").replace(/\s+/g, " ").trim());
    versions[arm] = suiteVersions;
  }
  expect(rest.size).toBe(1);
  expect(versions).toEqual({
    system: { rubric: "v3", description: "v1", places: "bundled" },
    description: { rubric: "v3", description: "v1+policy", places: "bundled" },
    none: { rubric: "v3", description: "v1", places: "bundled" },
  });
});

test("96 distinct posts are held out, and the four that the rubric quotes are reported apart", async () => {
  const { records, out } = await scripted({ suite: "grounding", tasks: 100 });
  const textOf = ({ prompt }) => prompt.replace(/^Post: /, "");
  const plain = (record) => textOf(record).toLowerCase().replace(/\W/g, "");
  expect(new Set(records.map(plain)).size).toBe(100);

  const quoted = records.filter((record) => record.system.includes(textOf(record)));
  expect(quoted.map(({ task }) => task).toSorted()).toEqual([1, 2, 3, 4].map((i) => `quoted-${i}`));
  expect(records.filter(({ subset }) => subset)).toEqual(quoted);
  for (const record of quoted) {
    expect(record.system).toContain(`"${textOf(record)}" is ${record.expected}.`);
  }

  const heldOut = records.filter((record) => !quoted.includes(record));
  const counts = (runs) =>
    [NONE, RISING, RIVAL, GAP].map((label) => runs.filter((run) => run.expected === label).length);
  expect(counts(heldOut)).toEqual([62, 14, 10, 10]);
  const first30 = heldOut.filter(({ task }) => Number(task.slice(5)) <= 30);
  expect(Math.min(...counts(first30))).toBeGreaterThanOrEqual(3);
  expect(records.filter(({ prompt, expected }) => prompt.includes(expected))).toEqual([]);

  const right = (runs) => runs.filter(({ answer, expected }) => answer === expected).length;
  expect((await reportOf(out)).groups).toMatchObject([
    { subset: null, n: 96, correct: right(heldOut), metrics: { restraint: { of: 62 } } },
    { subset: quoted[0].subset, n: 4, correct: right(quoted), metrics: { restraint: { of: 1 } } },
  ]);
});

test("arms that ran on different back ends are not compared without a warning", async () => {
  const { env } = await startPlacesServer(() => ({ body: {} }));
  const { out } = await scripted({ suite: "grounding", tasks: 12, arm: "system" });
  await scripted({ suite: "grounding", tasks: 12, arm: "none", out }, [], { env });
  expect((await reportOf(out)).warnings.join()).toMatch(/places|version/);
});
