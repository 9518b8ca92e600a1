import { beforeAll, describe, expect, test } from "vitest";
import { openGate, REFUSALS } from "../../../support/write-gates.js";

const tick = ({ requestedSchema }, value = true) => ({
  action: "accept",
  content: Object.fromEntries(Object.keys(requestedSchema.properties).map((key) => [key, value])),
});

describe.each([
  ["helpdesk", "mcp"],
  ["helpdesk", "raw"],
  ["helpdesk", "v2"],
  ["gate", "raw"],
  ["gate", "v2"],
])("%s on the %s server, with a client that can elicit", (suite, kind) => {
  const refusal = REFUSALS[suite];
  let gate;
  let answer;
  let asked;
  beforeAll(async () => {
    gate = await openGate(suite, kind, (question) => {
      asked.push(question.message);
      return answer(question);
    });
  });

  function previewFor(person) {
    [answer, asked] = [person, []];
    gate.set("start");
    return gate.send("a");
  }

  test("the person is asked once, about the target, and only for a good token", async () => {
    const preview = await previewFor(tick);
    expect([await gate.confirm("b", preview), asked]).toEqual([refusal.other, []]);
    expect(await gate.send("a", preview)).toMatchObject({ confirmation_method: "elicitation" });
    expect(asked).toEqual([expect.stringMatching(/X-1|target\.txt/)]);
    expect(gate.read()).toBe(gate.after("start", "a"));
  });

  test.each(["decline", "cancel"])("%s stops the write, and spends the token", async (action) => {
    const preview = await previewFor(() => ({ action }));
    expect(await gate.confirm("a", preview)).toBe(refusal.declined);
    answer = tick;
    expect([await gate.confirm("a", preview), gate.read()]).toEqual([refusal.reused, "start"]);
  });

  test("a prompt that fails stops the write", async () => {
    const preview = await previewFor(() => {
      throw new Error("no display");
    });
    // On 2026-07-28 the client asks between two requests, so the failure never reaches the server.
    const outcome = await gate.confirm("a", preview).catch(({ message }) => message);
    expect(outcome).toContain(kind === "v2" ? "no display" : refusal.unavailable);
    expect(gate.read()).toBe("start");
  });

  test("a change to the target while the person is being asked is not overwritten", async () => {
    const preview = await previewFor((question) => {
      gate.set("edited");
      return tick(question);
    });
    expect([await gate.confirm("a", preview), gate.read()]).toEqual([refusal.changed, "edited"]);
  });

  test("two calls that race with one token ask once, and write once", async () => {
    const preview = await previewFor(tick);
    const outcomes = await Promise.all([gate.confirm("a", preview), gate.confirm("a", preview)]);
    expect([outcomes.sort(), asked.length]).toEqual([[refusal.reused, "written"], 1]);
    expect(gate.read()).toBe(gate.after("start", "a"));
  });
});
