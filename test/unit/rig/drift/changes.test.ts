import fc from "fast-check";
import { expect, test } from "vitest";
import { definitionChanges, groupChanges, withUndone } from "../../../../rig/drift/changes.js";
import { SEEDED } from "../../../support/seeded.ts";

const bytes = (value) => JSON.stringify(value);
const tool = (name, description = "", input_schema = {}) => ({ name, description, input_schema });
const places = (changes) => changes.map(({ tool, pointer, kind }) => [tool, pointer, kind]);

/** Few keys and values, so that two lists have much in common. */
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(1, "x", null),
    tie("object"),
    fc.array(tie("value"), { minLength: 1, maxLength: 2 }),
  ),
  object: fc
    .array(fc.tuple(fc.constantFrom("a", "b", "c/~", "", "1", "__proto__"), tie("value")), {
      maxLength: 5,
    })
    .map(Object.fromEntries),
}));
const tools = fc.array(
  fc
    .tuple(fc.constantFrom("get", "find", "a/b", "7"), object)
    .map(([name, rest]) => ({ ...rest, name })),
  { maxLength: 4 },
);

test("undoing every change gives the old bytes, and undoing none the new", () => {
  fc.assert(
    fc.property(tools, tools, (before, after) => {
      const changes = definitionChanges(before, after);
      expect(changes.length === 0).toBe(bytes(before) === bytes(after));
      expect(bytes(withUndone(before, after, changes))).toBe(bytes(before));
      expect(bytes(withUndone(before, after, []))).toBe(bytes(after));
    }),
    SEEDED,
  );
});

test("undoing some changes leaves just the others", () => {
  const unique = tools.filter((list) => new Set(list.map(({ name }) => name)).size === list.length);
  fc.assert(
    fc.property(unique, unique, fc.infiniteStream(fc.boolean()), (before, after, coins) => {
      const given = bytes([before, after]);
      const changes = definitionChanges(before, after);
      const undone = changes.filter(() => coins.next().value);
      const left = definitionChanges(before, withUndone(before, after, undone));
      const others = changes.filter((change) => !undone.includes(change));
      expect(places(left).sort()).toEqual(places(others).sort());
      expect(bytes([before, after])).toBe(given);
    }),
    SEEDED,
  );
});

test("added and removed tools and both kinds of order are changes of their own", () => {
  const before = [tool("a", "", { x: 1, y: 2 }), tool("gone"), tool("b", "Old")];
  const after = [tool("b", "New"), tool("a", "", { y: 2, x: 1 }), tool("new")];
  const changes = definitionChanges(before, after);
  expect(places(changes)).toEqual([
    ["", "", "reordered"],
    ["gone", "", "removed"],
    ["b", "/description", "changed"],
    ["a", "/input_schema", "reordered"],
    ["new", "", "added"],
  ]);
  const names = (undone) => withUndone(before, after, undone).map(({ name }) => name);
  expect(names([changes[0]])).toEqual(["a", "new", "b"]);
  expect(names([changes[1]])).toEqual(["b", "a", "gone", "new"]);
});

test("half of a rename never leaves an argument required and not listed", () => {
  const [before, after] = ["q", "query"].map((name) => [
    tool("a", "", { properties: { [name]: {}, page: {} }, required: [name, "page"] }),
  ]);
  const changes = definitionChanges(before, after);
  const schemas = changes.map((change) => withUndone(before, after, [change])[0].input_schema);
  expect(schemas.map(({ properties, required }) => [Object.keys(properties), required])).toEqual([
    [
      ["q", "query", "page"],
      ["query", "page"],
    ],
    [["page"], ["page"]],
    [["query", "page"], ["page"]],
  ]);
  expect(withUndone(before, after, changes)).toEqual(before);
});

test("one edit in many tools is one group", () => {
  const names = ["a", "b"];
  const before = names.map((name) => tool(name, "Old"));
  const after = names.map((name) => tool(name, `New ${name}`, { title: name }));
  const groups = groupChanges(definitionChanges(before, after));
  expect(groups.map((group) => group.map((change) => change.tool + change.pointer))).toEqual([
    ["a/description"],
    ["a/input_schema/title", "b/input_schema/title"],
    ["b/description"],
  ]);
});
