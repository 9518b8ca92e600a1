import { describe, expect, test } from "vitest";
import { experiment, reportOf } from "../../../support/api-commands.js";
import { answer, failure, lookUp, reply, usage } from "../../../support/messages-server.js";

const SERVER_ERROR = failure(500, "api_error", "Internal server error");

/** Runs of two turns, of which the second run meets `error` after it has spent tokens. */
const secondRunFails =
  (error) =>
  ({ run, turn }) => {
    if (turn === 0) return reply([lookUp("AV3-007")], { usage: usage(1000, 0, 0, 0) });
    return run === 1 ? error : answer({ usage: usage(3000, 0, 0, 0) });
  };

describe("the batch ends at once with exit 1, keeping the finished run and the failed one,", () => {
  test.each([
    ["a refused key", failure(401, "authentication_error", "invalid x-api-key")],
    ["a 402", failure(402, "billing_error", "Check your payment details.")],
    [
      "a low credit balance",
      failure(400, "invalid_request_error", "Your credit balance is too low to access the API."),
    ],
    [
      "a usage limit sent as a 400",
      failure(400, "invalid_request_error", "You have reached your specified API usage limits."),
    ],
    [
      "a spend limit sent as a 429",
      failure(429, "rate_limit_error", "Your organization has reached its monthly spend limit."),
    ],
  ])("on %s", async (_, error) => {
    const { code, stderr, records, requests } = await experiment(secondRunFails(error), { n: 4 });
    expect(code).toBe(1);
    expect(stderr).toContain(error.error.message);
    expect(requests.at(-1)).toMatchObject({ run: 1, status: error.status });
    expect(records).toMatchObject([
      { stop: "end_turn", correct: true },
      { stop: "api_error", correct: false, toolCalls: 1, usage: { input: 1000 }, costUsd: 0.005 },
    ]);
  });
});

describe("the batch goes on", () => {
  test("past a run lost to a 500, which is kept but left out of the means", async () => {
    const { records, out } = await experiment(secondRunFails(SERVER_ERROR), { n: 3 });
    expect(records.map(({ stop }) => stop)).toEqual(["end_turn", "api_error", "end_turn"]);
    expect((await reportOf(out)).groups).toMatchObject([
      {
        n: 2,
        correct: 2,
        excluded: 1,
        turns: 2,
        peakContext: 3000,
        costUsd: expect.closeTo(0.02, 10),
      },
    ]);
  });

  test("past a run lost to a rate limit, which is not spent credit", async () => {
    const limited = failure(429, "rate_limit_error", "This request would exceed your rate limit.");
    const { records } = await experiment(secondRunFails(limited), { n: 3 });
    expect(records.map(({ stop }) => stop)).toEqual(["end_turn", "api_error", "end_turn"]);
  });

  test("with nothing lost when a retry succeeds", async () => {
    const replies = [failure(529, "overloaded_error", "Overloaded"), answer()];
    const { code, record, requests } = await experiment(() => replies.shift());
    expect(code).toBe(0);
    expect(requests.map(({ status }) => status)).toEqual([529, 200]);
    expect(record).toMatchObject({ stop: "end_turn", correct: true, turns: 1 });
  });
});

test("a batch whose every run fails exits 1, and reports no score", async () => {
  const { code, out } = await experiment([SERVER_ERROR], { n: 2 });
  expect(code).toBe(1);
  expect((await reportOf(out)).groups).toMatchObject([{ n: 0, excluded: 2, turns: null }]);
});
