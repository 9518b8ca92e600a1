import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { cli } from "../../../support/cli.js";
import { calling, field, mock, object, probe, says, tool } from "../../../support/mock-servers.js";
import { falseExamples, MISLEADING } from "../../../support/schema-changes.js";

const STRING = field("string");
const taking = (properties, rest?) => ({ inputSchema: object(properties, rest) });
const a = (type, rest?) => taking({ a: field(type, rest) });
const both = (required) => taking({ a: STRING, b: STRING }, { required });
const behindRef = (rest) =>
  taking({ a: { $ref: "#/$defs/n" } }, { $defs: { n: field("integer", rest) } });
const rows = (required) => a("array", { items: object({ id: STRING }, { required }) });
const giving = (properties) => ({ outputSchema: object(properties) });
const structured = (time) => says("Fine", { structuredContent: { time } });
const FAILED = says("No stock", { isError: true });
const THROWN = { error: { code: -32603, message: "No stock" } };

/** For each tool: its level, then how it is before and after. Null is no such tool. */
const TOOLS = {
  removed: ["breaking", {}, null],
  argument_removed: ["breaking", both(), taking({ a: STRING })],
  now_required: ["breaking", both(["a"]), both(["a", "b"])],
  required_added: ["breaking", taking({ a: STRING }), both(["b"])],
  required_in_rows: ["breaking", rows(), rows(["id"])],
  type_changed: ["breaking", a("string"), a("integer")],
  type_narrowed: ["breaking", a("number"), a("integer")],
  choice_removed: ["breaking", a("string", { enum: ["x", "y"] }), a("string", { enum: ["x"] })],
  maximum_lowered: ["breaking", a("number", { maximum: 9 }), a("number", { maximum: 5 })],
  minimum_added: ["breaking", a("number"), a("number", { minimum: 0 })],
  pattern_added: ["breaking", a("string"), a("string", { pattern: "^x" })],
  closed: [
    "breaking",
    taking({ a: STRING }),
    taking({ a: STRING }, { additionalProperties: false }),
  ],
  narrowed_behind_ref: ["breaking", behindRef({ maximum: 9 }), behindRef({ maximum: 5 })],
  output_removed: ["breaking", giving({ a: STRING, b: STRING }), giving({ a: STRING })],
  added: ["model-visible", null, {}],
  reworded: ["model-visible", {}, { description: "Finds an item." }],
  argument_reworded: ["model-visible", a("string"), a("string", { description: "A name." })],
  optional_added: ["model-visible", taking({ a: STRING }), both()],
  now_optional: ["model-visible", both(["a", "b"]), both(["a"])],
  type_widened: ["model-visible", a("integer"), a("number")],
  now_nullable: ["model-visible", a("string"), a(["string", "null"])],
  choice_added: ["model-visible", a("string", { enum: ["x"] }), a("string", { enum: ["w", "x"] })],
  maximum_raised: ["model-visible", a("number", { maximum: 5 }), a("number", { maximum: 9 })],
  keys_reordered: ["cosmetic", both(), taking({ b: STRING, a: STRING })],
  required_reordered: ["cosmetic", both(["a", "b"]), both(["b", "a"])],
  choices_reordered: [
    "cosmetic",
    a("string", { enum: ["x", "y"] }),
    a("string", { enum: ["y", "x"] }),
  ],
  retitled: ["cosmetic", { title: "Find" }, { title: "Search" }],
  output_added: ["cosmetic", giving({ a: STRING }), giving({ a: STRING, b: STRING })],
  pattern_widened: [
    "model-visible",
    a("string", { pattern: "^xy" }),
    a("string", { pattern: "^x" }),
  ],
  format_unknown: ["breaking", a("string"), a("string", { format: "sku" })],
  length_limited: ["breaking", a("string"), a("string", { maxLength: 200_000 })],
  integer_bounded: ["model-visible", a("integer"), a("integer", { maximum: 2 ** 53 - 1 })],
  output_widened: ["breaking", giving({ a: STRING }), giving({ a: field(["string", "null"]) })],
  ...Object.fromEntries(
    Object.entries(MISLEADING).map(([name, [level, ...schemas]]) => [
      name,
      [level, ...schemas.map((inputSchema) => ({ inputSchema }))],
    ]),
  ),
  unchanged: ["no change", both(["a"]), both(["a"])],
};
const ANNOTATED = { annotated: ["model-visible", {}, { annotations: { idempotentHint: true } }] };

/** The same for the reply to each call. */
const CALLS = {
  now_fails: ["breaking", says("3"), FAILED],
  now_throws: ["breaking", says("3"), THROWN],
  now_works: ["model-visible", FAILED, says("3")],
  other_text: ["model-visible", says("3"), says("4")],
  same_result: ["no change", structured(1), structured(1)],
};
const REROUTED = { other_channel: ["model-visible", FAILED, THROWN] };
const CALLED = { ...CALLS, ...REROUTED };

const prompt = (name, ...args) => ({ name, arguments: args });
const resource = (name, rest?) => ({ uri: `memo://${name}`, name, ...rest });
const REST = [
  {
    instructions: "Search first.",
    prompts: [prompt("gone"), prompt("stricter", { name: "topic" })],
    resources: [resource("gone"), resource("reworded")],
  },
  {
    version: "2.0.0",
    instructions: "Ask first.",
    prompts: [prompt("new"), prompt("stricter", { name: "topic", required: true })],
    resources: [resource("new"), resource("reworded", { description: "A memo." })],
  },
];

const behaviourAt = (side) => ({
  ...REST[side - 1],
  tools: [
    ...Object.entries({ ...TOOLS, ...ANNOTATED }).flatMap(([name, row]) =>
      row[side] ? [tool(name, row[side])] : [],
    ),
    ...Object.keys(CALLED).map((name) => tool(name)),
  ],
  replies: Object.fromEntries(Object.entries(CALLED).map(([name, row]) => [name, row[side]])),
});

let gate;
let stored;
beforeAll(async () => {
  const server = mock(behaviourAt(1));
  const args = ["--server", server.command, ...calling(...Object.keys(CALLED))];
  const { cwd } = await probe(args);
  server.become(behaviourAt(2));
  const gated = await probe([...args, "--against", join(cwd, "runs/probe.json")]);
  ({ gate } = gated.probe);
  stored = join(gated.cwd, "runs/probe.json");
});

function worstOf(section, item) {
  const found = gate.differences.filter((each) => each.section === section && each.item === item);
  const levels = found.map(({ level }) => level);
  return (
    ["breaking", "model-visible", "cosmetic"].find((level) => levels.includes(level)) ?? "no change"
  );
}
const casesOf = (table) => Object.entries(table).map(([name, [level]]) => [name, level]);

describe("the level of a change", () => {
  test.each(casesOf(TOOLS))("to the tool %s is %s", (name, level) => {
    expect(worstOf("tools", name)).toBe(level);
  });

  test("to a hint, which clients act on, is model-visible", () => {
    expect(worstOf("tools", "annotated")).toBe("model-visible");
  });

  test.each(casesOf(CALLS))("to the call %s is %s", (name, level) => {
    expect(worstOf("calls", `${name}={}`)).toBe(level);
  });

  test("to the channel of an error is breaking, as a client now throws it", () => {
    expect(worstOf("calls", "other_channel={}")).toBe("breaking");
  });

  test.each([
    ["instructions", "", "model-visible"],
    ["prompts", "gone", "breaking"],
    ["prompts", "stricter", "breaking"],
    ["prompts", "new", "model-visible"],
    ["resources", "memo://gone", "breaking"],
    ["resources", "memo://new", "model-visible"],
    ["resources", "memo://reworded", "model-visible"],
  ])("to the %s %s is %s", (section, item, level) => {
    expect(worstOf(section, item)).toBe(level);
  });
});

test("a difference has its place, and the values on both sides", () => {
  expect(gate.differences.filter(({ item }) => item === "maximum_lowered")).toMatchObject([
    { pointer: "/input_schema/properties/a/maximum", kind: "changed", before: 9, after: 5 },
  ]);
});

test("changes to annotations and to an error's channel are seen", () => {
  expect(gate.differences).toContainEqual(
    expect.objectContaining({ item: "other_channel={}", before: "result", after: "protocol" }),
  );
  expect(gate.differences.filter(({ item }) => item === "annotated")).toMatchObject([
    { pointer: "/annotations", kind: "added", after: { idempotentHint: true } },
  ]);
});

describe("why a schema's change is breaking", () => {
  const of = (name) => gate.differences.filter(({ item }) => item === name);

  test.each(["nullable_gone", "anyof_to_oneof_overlap", "renamed_def_narrowed"])(
    "is stored for %s, as an input that is now refused",
    (name) => {
      const [, before, after] = MISLEADING[name];
      expect(of(name).filter((each) => "example" in each)).toHaveLength(1);
      expect(falseExamples(of(name), before, after)).toEqual([]);
    },
  );

  test("is stored for a removed argument, an output, and a change that may break", () => {
    expect(["argument_removed", "output_widened", "format_unknown"].flatMap(of)).toMatchObject([
      { level: "breaking", removedField: "/b" },
      { level: "breaking", example: { a: null } },
      { level: "breaking", undecided: true },
    ]);
    expect(gate.failures.join()).toContain("counting 1 that may break");
  });

  test.each(["md", "comment", "html", "junit"])("is shown in %s", async (format) => {
    const { stdout } = await cli(["report", stored, "--format", format]);
    const text = stdout.replaceAll("&quot;", '"').replaceAll("\\", "");
    expect(text).toContain('now refuses {"to":"y"}');
    expect(text).toContain('may now return {"a":null}');
    expect(text).toContain("no longer takes /b");
    expect(text).toMatch(/may break.{1,200}format_unknown/);
    expect(text).toContain('not proven safe: the format "sku" is unknown');
    expect(text).toMatch(/now refuses \{"a":(<|&lt;)200001 characters/);
    expect(text).toContain("now refuses whole numbers above 9007199254740991");
  });
});
