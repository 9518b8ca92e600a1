import { toJsonSchemaCompat } from "@modelcontextprotocol/sdk/server/zod-json-schema-compat.js";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { describeHarm } from "../../../../rig/report/edit-text.js";
import {
  differencesOf,
  falseExamples,
  MISLEADING,
  outcomeOf,
} from "../../../support/schema-changes.js";

const [STRING, INTEGER, NUMBER, NULL] = ["string", "integer", "number", "null"].map((type) => ({
  type,
}));
const CLOSED = { additionalProperties: false };
const DRAFT_7 = { $schema: "http://json-schema.org/draft-07/schema#" };
const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
const all = (properties, rest = {}) =>
  object(properties, { required: Object.keys(properties), ...rest });
const v = (schema, rest = {}) => object({ v: schema }, rest);
const string = (rest) => v({ ...STRING, ...rest });
const integer = (rest) => v({ ...INTEGER, ...rest });
const number = (rest) => v({ ...NUMBER, ...rest });
const patterns = (...sources) => sources.map((pattern) => string({ pattern }));
const list = (items, rest = {}) => ({ type: "array", items, ...rest });
const map = (additionalProperties, rest = {}) => ({
  type: "object",
  additionalProperties,
  ...rest,
});
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const tree = (name, leaf) =>
  v(ref(name), { $defs: { [name]: object({ kids: list(ref(name)), leaf }) } });
const shape = (kind, fields = {}, rest = {}) =>
  object({ kind: { const: kind }, ...fields }, { required: ["kind"], ...rest });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Each accepts all that the first does, and the first refuses something that it accepts. */
const WIDENED = {
  "integer to number": [v(INTEGER), v(NUMBER)],
  "an optional value, as pydantic writes it": [v(STRING), v({ anyOf: [STRING, NULL] })],
  "a list of numbers to a range": [v({ enum: [1, 2, 4] }), integer({ minimum: 1, maximum: 4 })],
  "a list of texts to a pattern": [v({ enum: ["ab", "ac"] }), string({ pattern: "^a.$" })],
  "a smaller step": [integer({ multipleOf: 10 }), integer({ multipleOf: 5 })],
  "a smaller decimal step": [number({ multipleOf: 0.1 }), number({ multipleOf: 0.01 })],
  "a bound that is now inclusive": [number({ exclusiveMaximum: 1 }), number({ maximum: 1 })],
  "a longer text": [string({ maxLength: 5000 }), string({ maxLength: 5001 })],
  "a longer text with a pattern": [
    string({ pattern: "^[A-Z]{2}-\\d+$", maxLength: 12 }),
    string({ pattern: "^[A-Z]{2}-\\d+$" }),
  ],
  "any text after a dot": [string({ pattern: "^a\\.*$" }), v(STRING)],
  "more characters in a pattern": patterns("^[a-z]+$", "^[a-z0-9_-]+$"),
  "a prefix that a lookahead refused": patterns("^(?!xn--)[a-z0-9-]{3,63}$", "^[a-z0-9-]{3,63}$"),
  "a match anywhere": patterns("^[a-z]+$", "[a-z]+"),
  "a line break": patterns("^.*$", "^[\\s\\S]*$"),
  "the letters of any script": patterns("^[a-zA-Z]+$", "^\\p{L}+$"),
  "a password with no digit": patterns("^(?=.*[A-Z])(?=.*\\d).{8,64}$", "^(?=.*[A-Z]).{8,64}$"),
  "a part of a word": patterns("\\bid\\b", "id"),
  "a plus in an address": patterns("^[\\w.-]+@\\w+\\.[a-z]{2,}$", "^[\\w.+-]+@\\w+\\.[a-z]{2,}$"),
  "no format": [string({ format: "email" }), v(STRING)],
  "a wider format": [string({ format: "uri" }), string({ format: "uri-reference" })],
  "a wider integer format": [integer({ format: "int32" }), integer({ format: "int64" })],
  "repeated items": [v(list(STRING, { uniqueItems: true })), v(list(STRING))],
  "more items": [v(list(STRING, { maxItems: 100 })), v(list(STRING, { maxItems: 200 }))],
  "a tuple to a list": [v(list(false, { prefixItems: [STRING, STRING] })), v(list(STRING))],
  "no item that must be there": [v(list(STRING, { contains: { const: "a" } })), v(list(STRING))],
  "any keys": [v(map(STRING, { propertyNames: { pattern: "^x-" } })), v(map(STRING))],
  "any keys, by pattern": [v(map(false, { patternProperties: { "^x-": STRING } })), v(map(STRING))],
  "a dictionary's values": [v(map(INTEGER)), v(map(NUMBER))],
  "an empty dictionary": [v(map(STRING, { minProperties: 1 })), v(map(STRING))],
  "an opened object": [v(STRING, CLOSED), v(STRING)],
  "no unevaluatedProperties": [
    { allOf: [v(STRING)], unevaluatedProperties: false },
    { allOf: [v(STRING)] },
  ],
  "a recursive schema, renamed": [tree("A", INTEGER), tree("B", NUMBER)],
  "a new case of a tagged union": [
    v({ oneOf: [shape("a"), shape("b")] }),
    v({ oneOf: [shape("c"), shape("b"), shape("a")] }),
  ],
  "less under not": [v({ not: { enum: [1, 2] } }), v({ not: { const: 1 } })],
  "no dependency": [
    object({ a: STRING, b: STRING }, { dependentRequired: { a: ["b"] } }),
    object({ a: STRING, b: STRING }),
  ],
  "no condition": [
    object(
      { a: STRING, b: STRING },
      JSON.parse('{"if":{"properties":{"a":{"const":"x"}}},"then":{"required":["b"]}}'),
    ),
    object({ a: STRING, b: STRING }),
  ],
  "an object among the choices": [v({ const: { a: [1] } }), v({ enum: [{ a: [1] }, { a: [2] }] })],
  "a reference outside $defs": [INTEGER, NUMBER].map((N) =>
    v({ $ref: "#/components/N" }, { components: { N } }),
  ),
  "a reference to an anchor": [INTEGER, NUMBER].map((N) =>
    v({ $ref: "#n" }, { $defs: { N: { ...N, $anchor: "n" } } }),
  ),
};

/** Each pair accepts the same. */
const RESPELLED = {
  "nullable and a list of types": [string({ nullable: true }), v({ type: ["string", "null"] })],
  "a list of types and anyOf": [v({ type: ["string", "null"] }), v({ anyOf: [NULL, STRING] })],
  "swapped branches": [v({ anyOf: [STRING, INTEGER] }), v({ anyOf: [INTEGER, STRING] })],
  "two spellings of a pattern": patterns("^\\d{2,3}$", "^[0-9][0-9]\\d?$"),
  "a pattern and its texts": [string({ pattern: "^(a\\.|b)$" }), v({ enum: ["a.", "b"] })],
  "a count in a pattern and a length": [
    string({ pattern: "^[a-z]{1,255}$" }),
    string({ pattern: "^[a-z]+$", maxLength: 255 }),
  ],
  "boolean and its values": [v({ type: "boolean" }), v({ enum: [true, false] })],
  "a short range and its values": [integer({ minimum: 1, maximum: 3 }), v({ enum: [1, 2, 3] })],
  "a range and its halves": [
    v(NUMBER),
    v({
      anyOf: [
        { ...NUMBER, maximum: 0 },
        { ...NUMBER, minimum: 0 },
      ],
    }),
  ],
  "integer and multipleOf 1": [v(INTEGER), number({ multipleOf: 1 })],
  "draft 4's exclusive bound": [
    number({ minimum: 0, exclusiveMinimum: true }),
    number({ exclusiveMinimum: 0 }),
  ],
  "bounds that a generator adds": [
    v(INTEGER),
    integer({ minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER }),
  ],
  "titled choices": [
    v({ enum: ["a", "b"] }),
    v({
      oneOf: [
        { const: "a", title: "A" },
        { const: "b", title: "B" },
      ],
    }),
  ],
  "a tagged anyOf and oneOf": ["anyOf", "oneOf"].map((keyword) =>
    v({ [keyword]: [shape("a", { x: STRING }), shape("b", { y: INTEGER })] }),
  ),
  "the tuples of two drafts": [
    v(list([STRING, INTEGER], { additionalItems: false }), DRAFT_7),
    v(list(false, { prefixItems: [STRING, INTEGER] })),
  ],
  "the dependencies of two drafts": ["dependencies", "dependentRequired"].map((keyword) =>
    object({ a: STRING, b: STRING }, { [keyword]: { a: ["b"] } }),
  ),
  "pydantic 1 and 2": [
    v({ allOf: [{ $ref: "#/definitions/A" }] }, { definitions: { A: all({ x: STRING }) } }),
    v(ref("A"), { $defs: { A: all({ x: STRING }) } }),
  ],
  "allOf and its merger": [
    { allOf: [all({ a: STRING }), all({ b: INTEGER })] },
    all({ a: STRING, b: INTEGER }),
  ],
  "two spellings of a free-form object": [
    v({ type: "object" }),
    v({ ...map({}), properties: {}, propertyNames: STRING }),
  ],
  "a least length that the format implies": [
    string({ format: "uri" }),
    string({ format: "uri", minLength: 1 }),
  ],
  "a recursive schema, unrolled once": [
    tree("A", STRING),
    { ...tree("A", STRING), properties: { v: tree("A", STRING).$defs.A } },
  ],
};

function expectOutcome(expected, before, after, role = "input") {
  const differences = differencesOf(before, after, role);
  expect(outcomeOf(differences)).toBe(expected);
  expect(falseExamples(differences, before, after, role)).toEqual([]);
}

test.each(Object.entries(MISLEADING))("%s has its level", (_, [level, before, after]) => {
  expectOutcome(level === "breaking" ? "example" : "safe", before, after);
});

describe.each(Object.entries(WIDENED))("allowing %s", (_, [narrow, wide]) => {
  test("is safe for an input, and taking it back has an example", () => {
    expectOutcome("safe", narrow, wide);
    expectOutcome("example", wide, narrow);
  });

  test("has an example for an output, and taking it back is safe", () => {
    expectOutcome("example", narrow, wide, "output");
    expectOutcome("safe", wide, narrow, "output");
  });
});

test.each(Object.entries(RESPELLED))("%s mean the same", (_, [one, other]) => {
  for (const role of ["input", "output"]) {
    expectOutcome("safe", one, other, role);
    expectOutcome("safe", other, one, role);
  }
});

describe("a name that only one side has", () => {
  const [ONE, TWO] = [{ a: STRING }, { a: STRING, b: INTEGER }];
  const cases = (first, rest = {}) =>
    v({ oneOf: [shape("x", first, rest), shape("y", TWO, rest)] });

  test.each([
    ["an optional argument", "safe", object(ONE), object(TWO)],
    ["a first argument", "safe", { type: "object" }, object(ONE)],
    ["an argument of a closed object", "safe", object(ONE, CLOSED), object(TWO, CLOSED)],
    ["a field of a list's items", "safe", v(list(object(ONE))), v(list(object(TWO)))],
    ["a field that another case has", "safe", cases(ONE), cases(TWO)],
    ["a required argument", "example", all(ONE), all(TWO)],
    ["a field of a free-form object", "example", v({ type: "object" }), v(object(ONE))],
    ["a field of a dictionary", "example", v(map(INTEGER)), v(map(INTEGER, { properties: ONE }))],
    [
      "a type for a required name",
      "example",
      object(ONE, { required: ["b"] }),
      object(TWO, { required: ["b"] }),
    ],
  ])("adding %s to an input gives: %s", (_, outcome, before, after) => {
    expectOutcome(outcome, before, after);
  });

  test.each([
    ["an argument", "removed", object(TWO), object(ONE)],
    ["the last argument", "removed", object(ONE), { type: "object" }],
    ["an argument of a closed object", "example", object(TWO, CLOSED), object(ONE, CLOSED)],
    ["a field that another case keeps", "removed", cases(TWO), cases(ONE)],
    ["every field, to take any object", "safe", v(object(TWO)), v({ type: "object" })],
  ])("removing %s from an input gives: %s", (_, outcome, before, after) => {
    expectOutcome(outcome, before, after);
  });

  test.each([
    ["gains a field", "safe", all(ONE), all(TWO)],
    ["gains a field, though closed", "safe", all(ONE, CLOSED), all(TWO, CLOSED)],
    ["gains a field in one case", "safe", cases(ONE, CLOSED), cases(TWO, CLOSED)],
    ["loses an optional field", "removed", object(TWO), object(ONE)],
    ["loses a required field", "example", all(TWO), all(ONE)],
    ["may now leave a field out", "example", all(TWO), object(TWO)],
  ])("an output that %s gives: %s", (_, outcome, before, after) => {
    expectOutcome(outcome, before, after, "output");
  });

  test("a field that is lost behind a renamed reference is named", () => {
    const [before, after] = Object.entries({ A: TWO, B: ONE }).map(([name, fields]) =>
      v(list(ref(name)), { $defs: { [name]: object(fields) } }),
    );
    expect(differencesOf(before, after).filter(({ level }) => level === "breaking")).toMatchObject([
      { pointer: "/input_schema/properties/v/items/$ref", removedField: "/v/*/b" },
    ]);
  });
});

describe("of several edits", () => {
  const blamed = (before, after) =>
    differencesOf(before, after)
      .filter(({ level }) => level === "breaking")
      .map(({ pointer, example }) => [pointer.replace("/input_schema", ""), example]);

  test("only those that break are breaking, each with an example of its own", () => {
    const [before, after] = [
      { a: { ...INTEGER, exclusiveMinimum: 0, maximum: 9 }, b: { enum: ["x", "y"] }, c: INTEGER },
      { a: { ...INTEGER, minimum: 1, maximum: 5 }, b: { enum: ["x"] }, c: NUMBER, d: STRING },
    ].map((properties) => object(properties));
    expect(blamed(before, after)).toEqual([
      ["/properties/a/maximum", { a: 6 }],
      ["/properties/b/enum", { b: "y" }],
    ]);
  });

  test("one that refuses every old input hides no other", () => {
    const found = blamed(all({ a: STRING, b: STRING }), all({ a: INTEGER, b: INTEGER }));
    expect(found.map(([pointer]) => pointer)).toEqual(["/properties/a/type", "/properties/b/type"]);
  });

  test("two that break only together are both breaking", () => {
    const upTo = (maximum) => v({ anyOf: times(2, () => ({ ...INTEGER, maximum })) });
    expect(blamed(upTo(9), upTo(5))).toEqual(
      times(2, (index) => [`/properties/v/anyOf/${index}/maximum`, { v: 6 }]),
    );
  });
});

describe("from zod 3 to zod 4, as the SDK writes them", () => {
  const both = (make) =>
    [z3, z].map((zod) =>
      toJsonSchemaCompat(zod.object({ v: make(zod) }), {
        strictUnions: true,
        pipeStrategy: "input",
      }),
    );

  test.each([
    ["integer", "safe", (zod) => zod.number().int().positive()],
    ["nullable", "safe", (zod) => zod.string().nullable().optional()],
    ["literals", "safe", (zod) => zod.union([zod.literal("a"), zod.literal(1)])],
    ["record", "safe", (zod) => zod.record(zod.string(), zod.unknown())],
    ["date", "safe", (zod) => zod.string().date()],
    ["duration", "safe", (zod) => zod.string().duration()],
    ["prefix", "safe", (zod) => zod.string().startsWith("a-b")],
    ["suffix", "safe", (zod) => zod.string().endsWith(".ts")],
    ["nanoid", "safe", (zod) => zod.string().nanoid()],
    ["url", "safe", (zod) => zod.string().url()],
    [
      "tagged union",
      "safe",
      (zod) =>
        zod.discriminatedUnion(
          "kind",
          ["a", "b"].map((kind) => zod.object({ kind: zod.literal(kind), [kind]: zod.string() })),
        ),
    ],
    ["uuid", "example", (zod) => zod.string().uuid()],
    ["email", "example", (zod) => zod.string().email()],
    ["datetime", "example", (zod) => zod.string().datetime()],
  ])("%s gives: %s", (_, outcome, make) => {
    expectOutcome(outcome, ...both(make));
  });
});

test("a pattern with a lookbehind has an example, if the rest of it refuses one", () => {
  expectOutcome("example", ...patterns("^[a-z0-9]{8}$", "^[a-z-]+(?<!-)$"));
});

test("a pattern that the u flag forbids is compared without it", () => {
  const [narrow, wide] = patterns("^[\\w-.]+$", "^[\\w-.:]+$");
  expect(outcomeOf(differencesOf(narrow, wide))).toBe("safe");
  expect(differencesOf(wide, narrow)).toMatchObject([{ example: { v: ":" } }]);
});

test.each(["^(?<!x)[a-f]{4}$", "^(b)-\\1$", "b.{24}$", z.regexes.ipv6.source])(
  "a required text with the pattern %s hides no break beside it",
  (pattern) => {
    expectOutcome(
      "example",
      ...[NUMBER, INTEGER].map((n) => all({ id: { ...STRING, pattern }, n })),
    );
  },
);

test.each([
  ["200001 characters", STRING, { maxLength: 200_000 }],
  ["10485761 characters", STRING, { maxLength: 10_485_760 }],
  ["200001 characters", { ...STRING, pattern: "^id-\\d+$" }, { maxLength: 200_000 }],
  ["50001 items", list(INTEGER), { maxItems: 50_000 }],
])("a break that takes %s of %j is certain, and only outlined", (size, schema, limit) => {
  const [{ level, example, largeExample, undecided }] = differencesOf(
    v(schema),
    v({ ...schema, ...limit }),
  );
  expect({ level, example, largeExample, undecided }).toEqual({
    level: "breaking",
    largeExample: `{"v":<${size}>}`,
  });
});

test("the bounds that zod gives an integer come with a hint, only where an input gains them", () => {
  const bounded = integer({ minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER });
  const rows = (...change) => differencesOf(...change).map((row) => [row.level, describeHarm(row)]);
  expect(rows(v(INTEGER), bounded)).toEqual([
    ["model-visible", expect.stringContaining("refuses whole numbers below -9007199254740991")],
    ["model-visible", expect.stringContaining("refuses whole numbers above 9007199254740991")],
  ]);
  expect(rows(integer({ minimum: 0, maximum: 9 }), bounded)).toEqual(
    times(2, () => ["model-visible", ""]),
  );
  expect(rows(v(INTEGER), bounded, "output")).toEqual(times(2, () => ["cosmetic", ""]));
});

describe("what can't be decided", () => {
  test.each([
    ["a wider backreference", "a pattern", ...patterns("^([a-z])\\1$", "^(\\w)\\1$")],
    ["a pattern with too many states", "a pattern", ...patterns("a.{24}$", "[ab].{24}$")],
    ["a format that the validator doesn't know", '"sku"', v(STRING), string({ format: "sku" })],
    ["a reference to another document", "$ref", v(STRING), v({ $ref: "other.json" })],
    [
      "a reference that now leads nowhere",
      "$ref",
      v(ref("A"), { $defs: { A: STRING } }),
      v(ref("A")),
    ],
    ["a reference to itself", "$ref", v(STRING), v(ref("A"), { $defs: { A: ref("A") } })],
    ["a dynamic reference", "$dynamicRef", v(STRING), v({ $dynamicRef: "#a" })],
    [
      "a count of items",
      "maxContains",
      ...[3, 2].map((maxContains) => v(list(STRING, { contains: STRING, maxContains }))),
    ],
    ["an example too long to make", "too large", v(STRING), string({ maxLength: 1e9 })],
    [
      "a pattern that never ends",
      "time limit",
      v({ const: `${"a".repeat(60)}!` }),
      string({ pattern: "^(a+)+$" }),
    ],
  ])(
    "%s may break, at the level breaking, and the row says: %s",
    (_, cause, before, after) => {
      const breaking = differencesOf(before, after).filter(({ level }) => level === "breaking");
      expect(outcomeOf(breaking)).toBe("may break");
      expect(breaking.map(describeHarm).join()).toContain(cause);
    },
    30_000,
  );

  test("a puzzle with too many cases is given up", () => {
    // Twelve keys can't each have a value of their own among eleven, but only trying shows it.
    const is = (key, value) => ({ properties: { [`k${key}`]: { const: value } } });
    const apart = times(12, (a) =>
      times(a, (b) => times(11, (value) => ({ not: { allOf: [is(a, value), is(b, value)] } }))),
    ).flat(2);
    const keys = Object.fromEntries(times(12, (key) => [`k${key}`, { enum: times(11, (n) => n) }]));
    const before = all(keys, { allOf: apart });
    expectOutcome("may break", before, { ...before, maxProperties: 0 });
  }, 30_000);

  test("a part that isn't understood spoils nothing while it stays the same", () => {
    const odd = { a: { ...STRING, pattern: "(?P<x>a)" }, b: { $ref: "other.json" } };
    expectOutcome("safe", object({ ...odd, c: INTEGER }), object({ ...odd, c: NUMBER }));
  });
});

describe("a large schema is decided", () => {
  const fields = (count, make) => Object.fromEntries(times(count, (at) => [`f${at}`, make(at)]));
  const doubled = (leaf) =>
    v(ref("f40"), {
      $defs: fields(41, (at) =>
        at ? object({ a: ref(`f${at - 1}`), b: ref(`f${at - 1}`) }) : leaf,
      ),
    });

  test.each([
    [
      "60 arguments that all change",
      ...[INTEGER, NUMBER].map((type) => object(fields(60, () => type))),
    ],
    [
      "300 titled choices",
      ...[299, 300].map((count) => v({ oneOf: times(count, (at) => ({ const: `c${at}` })) })),
    ],
    [
      "a union of 20 cases",
      ...[INTEGER, NUMBER].map((type) =>
        v({
          oneOf: times(20, (at) =>
            shape(at, { ...fields(8, () => STRING), n: at === 15 ? type : STRING }),
          ),
        }),
      ),
    ],
    ["references that double 40 times", doubled(INTEGER), doubled(NUMBER)],
  ])(
    "%s",
    (_, narrow, wide) => {
      expect(outcomeOf(differencesOf(narrow, wide))).toBe("safe");
      const back = differencesOf(wide, narrow);
      expect(back.filter((each) => !("example" in each))).toEqual([]);
      expect(falseExamples(back, wide, narrow)).toEqual([]);
    },
    30_000,
  );
});
