import fc from "fast-check";
import { expect, test } from "vitest";
import { modelNames } from "../../../../client/session/names.js";
import { concealer, concealIn } from "../../../../rig/secrets/conceal.js";
import { lostNumbers } from "../../../../rig/util/json-numbers.js";
import { SEEDED } from "../../../support/seeded.ts";

const MANY = { ...SEEDED, numRuns: 500 };

test("no number that JavaScript wrote is reported as lost", () => {
  fc.assert(
    fc.property(fc.json(), fc.double({ noNaN: true, noDefaultInfinity: true }), (json, number) => {
      expect(lostNumbers(`[${json},${JSON.stringify(number)}]`)).toEqual([]);
    }),
    MANY,
  );
});

test("an integer is lost exactly when it comes back with other digits, and never inside a string", () => {
  fc.assert(
    fc.property(fc.bigInt(-(10n ** 20n), 10n ** 20n), (value) => {
      const lost = String(Number(value)) === String(value) ? [] : [String(value)];
      expect(lostNumbers(`{"n": ${value}, "s": "${value}1"}`)).toEqual(lost);
    }),
    MANY,
  );
});

test("the model's names are legal and unique, and a legal name is kept", () => {
  const legal = /^[\w-]{1,128}$/;
  const name = fc
    .tuple(
      fc.constantFrom("", "x".repeat(126)),
      fc.string({ unit: fc.constantFrom(..."a._/é2"), minLength: 1, maxLength: 4 }),
    )
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.uniqueArray(name), (names) => {
      const given = modelNames(names);
      expect(new Set(given).size).toBe(names.length);
      for (const [index, each] of given.entries()) {
        expect(each).toMatch(legal);
        if (legal.test(names[index])) expect(each).toBe(names[index]);
      }
    }),
    MANY,
  );
});

test("a secret is concealed as it is, inside JSON and inside a URL", () => {
  fc.assert(
    fc.property(fc.string({ minLength: 6 }), (tail) => {
      const secret = `s3${tail}`;
      const echoed = [secret, JSON.stringify(secret), `?k=${encodeURIComponent(secret)}`];
      const { data } = concealIn({ data: echoed }, concealer([["KEY", secret]]));
      expect(data.join(" ")).toMatch(/^\[KEY] "\[KEY(:json)?]" \?k=\[KEY(:url)?]$/);
    }),
    MANY,
  );
});
