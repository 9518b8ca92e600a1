import fc from "fast-check";
import { expect, test } from "vitest";
import { diffTools, undoChanges } from "../../../../rig/probe/diff.js";
import { SEEDED } from "../../../support/seeded.ts";

test("each kind of change has its tool, pointer and values", () => {
  const before = [
    { name: "a", schema: { "x/y~": 1, gone: null, list: [1, { p: 1, q: 2 }], grown: [1] } },
    { name: "b" },
    { name: "c" },
  ];
  const after = [
    { name: "b" },
    { name: "a", schema: { "x/y~": "1", list: [1, { q: 2, p: 1 }], grown: [1, 2], new: false } },
  ];
  expect(diffTools(before, after)).toEqual([
    { tool: "", pointer: "", kind: "reordered", before: ["a", "b"], after: ["b", "a"] },
    { tool: "c", pointer: "", kind: "removed", before: { name: "c" } },
    { tool: "a", pointer: "/schema/gone", kind: "removed", before: null },
    { tool: "a", pointer: "/schema/x~1y~0", kind: "changed", before: 1, after: "1" },
    {
      tool: "a",
      pointer: "/schema/list/1",
      kind: "reordered",
      before: ["p", "q"],
      after: ["q", "p"],
    },
    { tool: "a", pointer: "/schema/grown", kind: "changed", before: [1], after: [1, 2] },
    { tool: "a", pointer: "/schema/new", kind: "added", after: false },
  ]);
});

// Few keys and values, so that two random lists have much in common.
const key = fc.constantFrom("type", "a/b", "~1", "", "__proto__");
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, "0", null, true),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.array(fc.tuple(key, tie("value")), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));
const tools = fc.uniqueArray(fc.record({ name: fc.constantFrom("a", "b", "7"), schema: value }), {
  selector: (tool) => tool.name,
});
const MANY = { ...SEEDED, numRuns: 2000 };

test("the diff is empty exactly when the bytes are the same", () => {
  fc.assert(
    fc.property(tools, tools, (before, after) => {
      const same = JSON.stringify(before) === JSON.stringify(after);
      expect(diffTools(before, after).length === 0).toBe(same);
      expect(diffTools(after, after)).toEqual([]);
    }),
    MANY,
  );
});

test("taking back one change inside a tool removes that change and no other", () => {
  const located = (changes) =>
    changes
      .filter(({ kind }) => kind !== "reordered")
      .map(({ tool, pointer, kind }) => `${tool} ${pointer} ${kind}`);
  fc.assert(
    fc.property(tools, tools, (before, after) => {
      const changes = diffTools(before, after);
      const inside = ({ tool, pointer, kind }) => tool && (pointer || kind === "reordered");
      for (const change of changes.filter(inside)) {
        const undone = after.map((tool) =>
          tool.name === change.tool ? undoChanges(tool, [change]) : tool,
        );
        const left = diffTools(before, undone);
        const others = changes.filter((each) => each !== change);
        expect(located(left).sort()).toEqual(located(others).sort());
        if (change.kind === "reordered") expect(left).toHaveLength(others.length);
      }
    }),
    MANY,
  );
});
