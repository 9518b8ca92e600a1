import { describe, expect, test } from "vitest";
import { reportOf } from "../../../support/api-commands.js";
import { cli } from "../../../support/cli.js";
import { answer, call, reply } from "../../../support/messages-server.js";
import { fileWith, mock, replying, says, targets, text } from "../../../support/mock-servers.js";
import { pricedApi } from "../../../support/priced-api.js";

const stock = (words) => replying({ stock: says(words) });

/** Records one run for each of `tools` on each server. The run calls that tool once. */
async function recorded(servers, tools = ["stock"]) {
  const api = await pricedApi(({ turn, prompt }) => (turn ? answer() : reply([call(prompt, {})])));
  const suite = fileWith(tools.map((id) => ({ id, prompt: id, calls: id })));
  return (await api.experiment({ suite, n: 1 }, "--reuse-server", ...targets(servers))).out;
}

async function replayed(out, servers) {
  const { stdout } = await cli(["replay", out, ...targets(servers), "--allow-calls", "--json"]);
  return JSON.parse(stdout).runs;
}

/** Each case is a tool's reply when recorded, when replayed on its own server, and on another. */
async function diverging(cases) {
  const at = (i) =>
    replying(Object.fromEntries(Object.entries(cases).map(([name, each]) => [name, each[i]])));
  const [before, after] = [mock(at(0)), mock(at(2))];
  const out = await recorded({ before }, Object.keys(cases));
  before.become(at(1));
  const runs = await replayed(out, { before, after });
  return runs.flatMap(({ task, divergence }) => (divergence ? task : [])).toSorted();
}

test("no call is made without --allow-calls, and no recorded command is started", async () => {
  const [before, after] = [mock(stock("12")), mock(stock("13"))];
  const out = await recorded({ before });
  for (const command of [["replay"], ["report", "--replay"]]) {
    const { code, stderr } = await cli([...command, out, ...targets({ before, after })]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("--allow-calls")]);
  }
  const starts = before.starts().length;
  expect([before.calls().length, after.calls().length]).toEqual([1, 0]);
  expect(await replayed(out, { after })).toMatchObject([
    { unstable: [], divergence: { at: "result", turn: 1, call: 1, tool: "stock" } },
  ]);
  expect(before.starts()).toHaveLength(starts);
});

test("any change in what the model reads diverges, and one in what it doesn't read is none", async () => {
  const image = (data) => ({
    result: { content: [{ type: "image", mimeType: "image/png", data }] },
  });
  const steady = (before, after) => [before, before, after];
  const found = await diverging({
    flag: steady(says("No."), says("No.", { isError: true })),
    image: steady(image("aGk="), image("aG8=")),
    more: steady(says("12"), { result: { content: [text("12"), text("Low.")] } }),
    order: steady(says('{"a":1,"b":2}'), says('{"b":2,"a":1}')),
    spaces: steady(says('{"a":1}'), says('{ "a": 1 }')),
    unread: steady(says("12"), says("12", { _meta: { took: 3 } })),
  });
  expect(found).toEqual(["flag", "image", "more", "order", "spaces"]);
});

describe("beside an unstable value", () => {
  const moving = (before, after = before) =>
    [before, before, after].map((form, i) => says(form.replace("NOW", String(1000 + i))));

  test("any other change still diverges", async () => {
    const found = await diverging({
      added: moving('{"at":NOW}', '{"at":NOW,"low":true}'),
      clock: moving("Took NOW ms"),
      digits: moving('{"at":NOW,"id":9007199254740993}', '{"at":NOW,"id":9007199254740992}'),
      gone: moving('{"at":NOW,"n":1}', '{"n":1}'),
      item: moving('[{"at":NOW,"n":1}]', '[{"at":NOW,"n":2}]'),
      order: moving('{"at":NOW,"n":1}', '{"n":1,"at":NOW}'),
      type: moving('{"at":NOW,"n":1}', '{"at":NOW,"n":"1"}'),
      word: moving("At NOW it is in stock", "At NOW it is not in stock"),
    });
    expect(found).toEqual(["added", "digits", "gone", "item", "order", "type", "word"]);
  });

  test("JSON that is now indented still diverges", async () => {
    const spaces = moving('{"at":NOW,"n":1}', '{\n  "at": NOW,\n  "n": 1\n}');
    expect(await diverging({ spaces })).toEqual(["spaces"]);
  });
});

test("servers that never once gave the same result are not identical", async () => {
  const servers = { before: mock(stock("12")), after: mock(stock("13")) };
  const out = await recorded(servers);
  servers.before.become(stock("14"));
  servers.after.become(stock("15"));
  const { comparisons } = await reportOf(out, "--replay", "--allow-calls", ...targets(servers));
  expect(comparisons[0].verdict).not.toBe("identical");
});
