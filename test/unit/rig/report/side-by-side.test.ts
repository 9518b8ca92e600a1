import fc from "fast-check";
import { expect, test } from "vitest";
import { divergenceOf } from "../../../../rig/report/html/browser/divergence.js";
import { alignLines } from "../../../../rig/report/html/side-by-side.js";

const SEEDED = { seed: 20261226, numRuns: 300 };
const lines = fc.array(fc.constantFrom("a", "a,", "b", "c", "}", "},"), { maxLength: 12 });

test("each side keeps all its lines in order, and a row is unchanged only if its lines agree", () => {
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const rows = alignLines(before, after);
      expect(rows.flatMap((row) => row.before ?? [])).toEqual(before);
      expect(rows.flatMap((row) => row.after ?? [])).toEqual(after);
      for (const row of rows.filter(({ changed }) => !changed))
        expect(row.before.replace(",", "")).toBe(row.after.replace(",", ""));
    }),
    SEEDED,
  );
});

test("a line that replaces another stands beside it", () => {
  expect(alignLines(["a", "b", "c"], ["a", "x", "y", "c"])).toEqual([
    { before: "a", after: "a", changed: false },
    { before: "b", after: "x", changed: true },
    { after: "y", changed: true },
    { before: "c", after: "c", changed: false },
  ]);
});

test("two runs have in common just the turns before the first that differs, whichever is opened", () => {
  const turns = fc.array(
    fc.record({ did: fc.nat(2), read: fc.constantFrom("x", "y"), calls: fc.constant([{}]) }),
    {
      maxLength: 4,
    },
  );
  const run = (...parts) => ({ system: "s", tools: "t", turns: parts.flat() });
  fc.assert(
    fc.property(turns, turns, turns, (start, ours, theirs) => {
      fc.pre(JSON.stringify(ours[0]) !== JSON.stringify(theirs[0]));
      const [a, b] = [run(start, ours), run(start, theirs)];
      expect(divergenceOf(a, b)).toEqual({
        shared: start.length,
        story: expect.stringContaining(`at turn ${start.length + 1},`),
      });
      expect(divergenceOf(b, a)).toEqual(divergenceOf(a, b));
    }),
    SEEDED,
  );
});
