import { beforeAll, describe, expect, test } from "vitest";
import { cliWithApi, resultsIn } from "../../../support/api-commands.js";
import { answer, call, reply } from "../../../support/messages-server.js";
import {
  calling,
  callTo,
  codesOf,
  findingsOn,
  mock,
  object,
  probeMocks,
  replying,
  says,
  text,
  textOf,
  tool,
} from "../../../support/mock-servers.js";

const DATA = "AAECAw==";
const IMAGE = { type: "image", source: { type: "base64", media_type: "image/png", data: DATA } };
const blocks = (...content) => ({ result: { content } });
const resource = (rest) => ({ type: "resource", resource: { uri: "memo://7", ...rest } });
const numbers = (json) => ({ raw: `{"content":[],"structuredContent":{"n":${json}}}` });

const TYPED = {
  structured: { result: { content: [], structuredContent: { n: 1 } } },
  no_content: { result: { structuredContent: { n: 1 } } },
  blank_text: says("", { structuredContent: { n: 1 } }),
  both: says('{"n":1}', { structuredContent: { n: 1 } }),
  failed: says("Out of stock", { isError: true }),
  failed_misfit: says("Out of stock", { isError: true, structuredContent: { why: "stock" } }),
  misfit: says("three", { structuredContent: { n: "three" } }),
  unstructured: says("three"),
};
const LOSSY = {
  big: "9007199254740993",
  negative: "-18446744073709551615",
  decimal: "0.12345678901234567890123",
  overflow: "1e999",
};
const UNTYPED = {
  image: blocks(text("a chart"), { type: "image", data: DATA, mimeType: "image/png" }),
  image_resource: blocks(resource({ mimeType: "image/png", blob: DATA })),
  text_resource: blocks(resource({ text: "Buy milk" })),
  link: blocks({ type: "resource_link", uri: "memo://8", name: "shopping" }),
  audio: blocks(text("a tune"), { type: "audio", data: DATA, mimeType: "audio/wav" }),
  svg: blocks(text("a logo"), { type: "image", data: DATA, mimeType: "image/svg+xml" }),
  zip: blocks(text("a file"), resource({ mimeType: "application/zip", blob: DATA })),
  unknown: blocks(text("a film"), { type: "video", data: DATA }),
  annotated: blocks({ ...text("noted"), annotations: { priority: 1 }, _meta: { a: 1 } }),
  nothing: blocks(),
  blank: blocks(text(""), text(" \n")),
  ...Object.fromEntries(Object.entries(LOSSY).map(([name, json]) => [name, numbers(json)])),
  exact: numbers('[1.0, 1e3, 0.10, 9007199254740991, 0.30000000000000004, "9007199254740993"]'),
  quota: { error: { code: 4290, message: "Slow down", data: { wait: [30] } } },
  like_timeout: { error: { code: -32001, message: "No such order" } },
  like_closed: { error: { code: -32000, message: "No such order", data: "A1" } },
};
const outputSchema = object({ n: { type: "integer" } }, { required: ["n"] });
const BEHAVIOUR = {
  tools: [...Object.keys(TYPED).map((n) => tool(n, { outputSchema })), ...replying(UNTYPED).tools],
  replies: { ...TYPED, ...UNTYPED },
};
const NAMES = Object.keys(BEHAVIOUR.replies);

let path;
beforeAll(async () => {
  path = (await probeMocks({ a: BEHAVIOUR }, calling(...NAMES))).paths.a;
});
const contentOf = (name) => callTo(path, name).content;
const codesOn = (name) => codesOf(findingsOn(path, name));

describe("results that aren't text", () => {
  test("images reach the model in the API's form", () => {
    expect(contentOf("image")).toEqual([text("a chart"), IMAGE]);
    expect(contentOf("image_resource")).toEqual([IMAGE]);
    expect([...codesOn("image"), ...codesOn("image_resource")]).toEqual([]);
  });

  test.each([
    ["text_resource", /memo:\/\/7.*Buy milk/s],
    ["link", /(?=.*shopping).*memo:\/\/8/s],
  ])("a %s reaches the model as text, with its URI", (name, pattern) => {
    expect(contentOf(name)).toEqual([text(expect.stringMatching(pattern))]);
  });

  test.each([
    ["audio", "a tune", "audio/wav"],
    ["svg", "a logo", "image/svg+xml"],
    ["zip", "a file", "application/zip"],
  ])("%s, which the API has no block for, becomes a note and a finding", (name, words, type) => {
    const note = text(expect.stringContaining(`${type}, 4 bytes`));
    expect(contentOf(name)).toEqual([text(words), note]);
    expect(codesOn(name)).toEqual(["warning unsupported_content"]);
  });

  test("a block of an unknown type doesn't hide the text beside it", () => {
    expect(contentOf("unknown")[0]).toEqual(text("a film"));
    expect(codesOn("unknown")).toContain("error invalid_result");
  });

  test("fields that only MCP has are left out of a block", () => {
    expect(contentOf("annotated")).toEqual([text("noted")]);
  });
});

describe("structuredContent and outputSchema", () => {
  test.each(["structured", "no_content", "blank_text", "both"])(
    "the model reads the JSON of %s, once",
    (name) => expect(contentOf(name)).toEqual([text('{"n":1}')]),
  );

  test.each(["failed", "failed_misfit"])("no schema check hides the error of %s", (name) => {
    expect(callTo(path, name)).toMatchObject({ isError: true, channel: "result" });
    expect(contentOf(name)).toEqual([text("Out of stock")]);
  });

  test("a result that doesn't fit its schema is read all the same, and is a finding", () => {
    expect(["misfit", "unstructured"].map(contentOf)).toEqual([[text("three")], [text("three")]]);
    const faulted = path.findings.filter(({ code }) => code === "output_schema");
    expect(faulted.map(({ tool }) => tool)).toEqual(["failed_misfit", "misfit", "unstructured"]);
  });
});

describe("values changed by parsing", () => {
  test.each(Object.entries(LOSSY))("number_precision on %s shows %s", (name, digits) => {
    expect(findingsOn(path, name)).toMatchObject([
      { code: "number_precision", message: expect.stringContaining(digits) },
    ]);
  });

  test("numbers that keep their value, and digits in a string, are no finding", () => {
    expect(codesOn("exact")).toEqual([]);
  });
});

describe("error detail", () => {
  test.each(["quota", "like_timeout", "like_closed"])(
    "the error of %s arrives on the protocol channel, with its code and data",
    (name) => {
      const { code, data, message } = UNTYPED[name].error;
      const outcome = callTo(path, name);
      expect(outcome).toMatchObject({ channel: "protocol", isError: true, code });
      expect(outcome.data).toEqual(data);
      expect(textOf(outcome)).toContain(message);
    },
  );
});

test("the Messages API accepts every one of these results", async () => {
  const script = [reply(NAMES.map((name) => call(name, {}))), answer()];
  const args = ["experiment", "--n", "1", "--server", mock(BEHAVIOUR).command];
  const { code, requests } = await cliWithApi(args, script);
  expect([code, ...requests.map(({ status }) => status)]).toEqual([0, 200, 200]);
  const sent = requests[1].body.messages.at(-1).content;
  expect(sent[NAMES.indexOf("image")].content).toEqual([text("a chart"), IMAGE]);
  expect(resultsIn(requests[1])[0]).toMatchObject({ text: '{"n":1}', isError: false });
});

describe("long calls", () => {
  let slow;
  beforeAll(async () => {
    const behaviour = replying({
      steady: { progress: { count: 12, everyMs: 100 }, ...says("done") },
      silent: { silent: true },
      endless: { progress: { count: 1e6, everyMs: 100 } },
      after: {},
    });
    const args = [...calling("steady", "silent", "endless", "after"), "--timeout", "600"];
    slow = (await probeMocks({ a: behaviour }, args, { only: "calls" })).paths.a;
  });

  test("progress resets the timer, and a finding says that an SDK's client gives up", () => {
    expect(callTo(slow, "steady")).toMatchObject({ content: [text("done")], isError: false });
    expect(codesOf(findingsOn(slow, "steady"))).toEqual(["info needs_progress"]);
  });

  test("silence times out, endless progress meets a cap, and the next call works", () => {
    const timedOut = { isError: true, channel: "transport", code: -32001 };
    expect(slow.calls.slice(1)).toMatchObject([timedOut, timedOut, { isError: false }]);
    expect(textOf(callTo(slow, "endless"))).toContain("cap");
  });
});
