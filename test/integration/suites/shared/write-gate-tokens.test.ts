import fc from "fast-check";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { openGate, REFUSALS } from "../../../support/write-gates.js";

describe.each([
  ["helpdesk", "mcp"],
  ["helpdesk", "raw"],
  ["helpdesk", "v2"],
  ["gate", "mcp"],
])("%s on the %s server", (suite, kind) => {
  const refusal = REFUSALS[suite];
  let gate;
  beforeAll(async () => {
    gate = await openGate(suite, kind);
  });
  beforeEach(() => {
    gate.set("start");
  });

  test("a token writes once, and only the change that it was issued for", async () => {
    const preview = await gate.send("a");
    for (const confirmation_token of ["0123456789abcdef", "__proto__"]) {
      expect(await gate.confirm("a", { ...preview, confirmation_token })).toBe(refusal.unknown);
    }
    expect(await gate.confirm("b", preview)).toBe(refusal.other);
    expect(gate.read()).toBe("start");

    expect(await gate.send("a", preview)).toMatchObject({ confirmation_method: "token_only" });
    expect(gate.read()).toBe(gate.after("start", "a"));
    gate.set("start");
    expect(await gate.confirm("a", preview)).toBe(refusal.reused);
    expect(gate.read()).toBe("start");
  });

  test("a token that a change to the target has overtaken does nothing, and is spent", async () => {
    const preview = await gate.send("a");
    gate.set("edited");
    expect([await gate.confirm("a", preview), gate.read()]).toEqual([refusal.changed, "edited"]);
    gate.set("start");
    expect([await gate.confirm("a", preview), gate.read()]).toEqual([refusal.reused, "start"]);
  });

  test("a token is good for five minutes", async () => {
    const older = await gate.send("a");
    gate.wait(31);
    const newer = await gate.send("b");
    gate.wait(270);
    expect([await gate.confirm("a", older), gate.read()]).toEqual([refusal.expired, "start"]);
    expect(await gate.confirm("b", newer)).toBe("written");
  });

  test("of two calls that race with one token, one wins", async () => {
    const preview = await gate.send("a");
    const outcomes = await Promise.all([gate.confirm("a", preview), gate.confirm("a", preview)]);
    expect(outcomes.sort()).toEqual([refusal.reused, "written"]);
    expect(gate.read()).toBe(gate.after("start", "a"));
  });

  test("of two tokens that race for one target, one wins", async () => {
    const [a, b] = [await gate.send("a"), await gate.send("b")];
    const outcomes = await Promise.all([gate.confirm("a", a), gate.confirm("b", b)]);
    expect(outcomes.toSorted()).toEqual([refusal.changed, "written"]);
    expect(gate.read()).toBe(gate.after("start", outcomes[0] === "written" ? "a" : "b"));
  });
});

const often = (weight, fields) => ({ weight, arbitrary: fc.record(fields) });
const anyStep = fc.oneof(
  often(2, { preview: fc.constantFrom("a", "b") }),
  often(1, { edit: fc.constant(true) }),
  often(4, { confirm: fc.nat(3), swap: fc.constantFrom(false, false, false, true) }),
);

// Each call to the gate suite starts a process, so it gets fewer orders.
test.each([
  ["helpdesk", 60],
  ["gate", 5],
])(
  "%s writes only when its rules allow, in any order of preview, change and confirm",
  async (suite, numRuns) => {
    const gate = await openGate(suite, "raw");
    const refusal = REFUSALS[suite];
    const met = new Set();

    function allowed(token, change, target) {
      if (change !== token.change) return [refusal.other, ...(token.spent ? [refusal.reused] : [])];
      if (token.spent) return [refusal.reused];
      return [token.target === target ? "written" : refusal.changed];
    }

    async function follow(steps) {
      let target = "start";
      const tokens = [];
      gate.set(target);
      for (const [i, step] of [{ preview: "a" }, ...steps].entries()) {
        if (step.edit) {
          target = `edit${i}`;
          gate.set(target);
        } else if (step.preview) {
          const preview = await gate.send(step.preview);
          const isNeeded = gate.after(target, step.preview) !== target;
          expect("confirmation_token" in preview).toBe(isNeeded);
          if (isNeeded) tokens.unshift({ preview, change: step.preview, target, spent: false });
        } else {
          const token = tokens[step.confirm % tokens.length];
          const change = step.swap ? { a: "b", b: "a" }[token.change] : token.change;
          const outcome = await gate.confirm(change, token.preview);
          expect(allowed(token, change, target)).toContain(outcome);
          met.add(outcome);
          token.spent ||= !step.swap;
          if (outcome === "written") target = gate.after(target, change);
        }
        expect(gate.read()).toBe(target);
      }
    }

    const orders = fc.array(anyStep, { minLength: 4, maxLength: 7 });
    const examples = [[[{ edit: true }, { confirm: 0, swap: false }]]];
    await fc.assert(fc.asyncProperty(orders, follow), { seed: 20261225, numRuns, examples });
    expect(met).toEqual(new Set(["written", refusal.reused, refusal.other, refusal.changed]));
  },
);
