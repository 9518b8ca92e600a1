// Ajv is the judge of what a schema allows. WIRERIG_TEST_SCHEMAS sets how many are tried, and
// prints the counts.
import fc from "fast-check";
import { expect, test } from "vitest";
import { placesIn } from "../../../../rig/schema/walk.js";
import { seededRandom } from "../../../../rig/util/random.js";
import { edited, randomEdits, randomSchema, valueFor } from "../../../support/random-schemas.js";
import {
  differencesOf,
  falseExamples,
  judgeOf,
  outcomeOf,
} from "../../../support/schema-changes.js";
import { SEEDED } from "../../../support/seeded.ts";

const numRuns = Number(process.env.WIRERIG_TEST_SCHEMAS ?? 200);

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** With every key that may be a new field in every object that names any, as a reader takes it. */
function toleratingNewFields(schema) {
  const copy = structuredClone(schema);
  for (const { schema: each } of placesIn(copy)) {
    if (each.additionalProperties === false)
      each.properties = { a: true, b: true, c: true, ...each.properties };
  }
  return copy;
}

test.each(["input", "output"])(
  "an %s's change is safe only if no value says otherwise, and each example is true",
  (role) => {
    const counts = { safe: 0, example: 0, removed: 0, "may break": 0, accepted: 0 };
    const random = seededRandom(SEEDED.seed, role);
    fc.assert(
      fc.property(randomSchema, randomEdits, (before, edits) => {
        const after = edited(before, edits);
        const differences = differencesOf(before, after, role);
        const outcome = outcomeOf(differences);
        counts[outcome] += 1;
        expect(falseExamples(differences, before, after, role)).toEqual([]);
        if (outcome !== "safe") return;

        const [source, target] = role === "input" ? [before, after] : [after, before];
        const targets = role === "input" ? [target] : [target, toleratingNewFields(target)];
        const values = Array.from({ length: 100 }, () => valueFor(source, source, random))
          .filter((value) => role === "output" || isObject(value))
          .filter((value) => judgeOf(source)(value));
        counts.accepted += values.length;
        const refused = values.filter((value) => !targets.some((each) => judgeOf(each)(value)));
        expect({ refused: refused.slice(0, 1) }, JSON.stringify({ before, after })).toEqual({
          refused: [],
        });
      }),
      { ...SEEDED, numRuns, endOnFailure: true },
    );
    if (process.env.WIRERIG_TEST_SCHEMAS) console.log(role, counts);
    expect(counts["may break"] / numRuns).toBeLessThan(0.03);
    expect(Math.min(counts.safe, counts.example) / numRuns).toBeGreaterThan(0.2);
    expect(counts.accepted / counts.safe).toBeGreaterThan(10);
  },
  600_000,
);
