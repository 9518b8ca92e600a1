import { beforeAll, describe, expect, test } from "vitest";
import { EVENT_STREAM, httpMock } from "../../../support/mock-http.js";
import {
  calling,
  codesOf,
  findingsOf,
  probe,
  replying,
  targets,
  text,
  textOf,
} from "../../../support/mock-servers.js";

const BEHAVIOUR = replying({ first: {}, second: {} });
const worked = (name) => ({ content: [text(`${name} {}`)], isError: false, channel: "result" });
const BOTH = [worked("first"), worked("second")];
const LOST = { isError: true, channel: "transport" };

const onFirst = (act) => (exchange) => exchange.message.params?.name === "first" && act(exchange);
const stream = (response) => response.writeHead(200, EVENT_STREAM);
const status = (code, body) => (exchange) => exchange.response.writeHead(code).end(body);
const once = (act) => {
  const pending = [act];
  return (exchange) => pending.pop()?.(exchange);
};

const OPTIONS = {
  json: {},
  sse: { sse: true },
  sessions: { sessions: true, sse: true },
  expired: { sessions: true, intercept: onFirst(once(({ expire }) => expire())) },
  forgetful: { sessions: true, intercept: onFirst(({ expire }) => expire()) },
  ended: { intercept: onFirst(({ response }) => stream(response).end(": wait\n\n")) },
  cut: {
    intercept: onFirst(({ response }) => {
      stream(response).write('data: {"jsonrpc":', () => response.destroy());
      return true;
    }),
  },
  reset: { intercept: onFirst(({ response }) => response.destroy()) },
  gateway: { intercept: onFirst(status(502, "<h1>Bad gateway</h1>")) },
  revoked: { intercept: onFirst(status(401, "Token expired")) },
  locked: { intercept: status(401, "Who are you?") },
  nowhere: { intercept: status(404, "Not found") },
  page: {
    intercept: ({ response }) => response.writeHead(200, { "content-type": "text/html" }).end("Hi"),
  },
  precise: { sse: true },
};
const BIG = { first: { raw: '{"content":[],"structuredContent":{"n":9007199254740993}}' } };

const servers = {};
let result, paths;
beforeAll(async () => {
  for (const [name, options] of Object.entries(OPTIONS)) {
    const replies = name === "precise" ? BIG : {};
    servers[name] = await httpMock({ ...BEHAVIOUR, replies }, options);
  }
  result = await probe([...targets(servers), ...calling("first", "second")]);
  ({ paths } = result);
});
const callsTo = (name) =>
  servers[name].sent("tools/call").map(({ message }) => message.params.name);

describe("servers that work", () => {
  test.each(["json", "sse", "sessions"])("%s is listed and called, with no finding", (name) => {
    expect(paths[name]).toMatchObject({ status: "ok", identical: true, calls: BOTH, findings: [] });
  });

  test("a session is ended when the probe is done", () => {
    expect(servers.sessions.requests.at(-1)).toMatchObject({
      verb: "DELETE",
      headers: { "mcp-session-id": "session-1" },
    });
  });

  test("an event stream is tapped before it is parsed", () => {
    const [{ message }] = findingsOf(paths.precise, "number_precision");
    expect(message).toContain("9007199254740993");
  });
});

describe("an expired session", () => {
  test("is opened again without the old id, and the call is sent once more", () => {
    const idsOf = (method) =>
      servers.expired.sent(method).map(({ headers }) => headers["mcp-session-id"]);
    expect(idsOf("initialize")).toEqual([undefined, undefined]);
    expect(idsOf("tools/call")).toEqual(["session-1", "session-2", "session-2"]);
    expect(paths.expired.calls).toMatchObject(BOTH);
    expect(codesOf(paths.expired.findings)).toEqual(["warning session_expired"]);
  });

  test("is not retried for ever", () => {
    expect(callsTo("forgetful").filter((name) => name === "first")).toHaveLength(2);
    expect(paths.forgetful.calls).toMatchObject([LOST, worked("second")]);
  });
});

describe("a call that gets no reply", () => {
  test.each(["ended", "cut", "reset", "gateway", "revoked"])(
    "on %s it is a transport error, is not sent again, and the next call works",
    (name) => {
      expect(paths[name].calls).toMatchObject([LOST, worked("second")]);
      expect(textOf(paths[name].calls[0])).not.toContain("timed out");
      expect(callsTo(name)).toEqual(["first", "second"]);
    },
  );

  test.each(["ended", "cut"])("the stream that was %s is a finding", (name) => {
    expect(findingsOf(paths[name], "stream_dropped")).toMatchObject([{ severity: "error" }]);
  });

  test("the HTTP status is given", () => {
    expect(textOf(paths.gateway.calls[0])).toContain("502");
    expect(textOf(paths.revoked.calls[0])).toContain("401");
  });

  test("the remedy for a 401 is a token, not a longer timeout", () => {
    expect(paths.revoked.findings[0].message).toContain("--header");
  });
});

test.each([
  ["locked", /401.*--header/s],
  ["nowhere", /404.*URL/s],
  ["page", /text\/html/],
])("the server %s fails with its cause, and the probe exits 1", (name, cause) => {
  expect(result.code).toBe(1);
  expect(paths[name]).toMatchObject({ status: "failed", error: expect.stringMatching(cause) });
  expect(result.stderr).toMatch(cause);
});
