import { expect, test } from "vitest";
import { cliWithApi } from "../../../support/api-commands.js";
import { call, reply, text } from "../../../support/messages-server.js";
import { fileWith, mock, replying, says, targets, tool } from "../../../support/mock-servers.js";

const ask = (server, script, options) => {
  const suite = fileWith("- prompt: Go.\n  expected: done\n", "tasks.yaml");
  const args = ["experiment", "--suite", suite, "--n", "1", ...targets({ server })];
  return cliWithApi(args, script, options);
};

test("an error's images follow all the results, and the errors stay errors", async () => {
  const image = { type: "image", data: "aGk=", mimeType: "image/png" };
  const failing = (...content) => ({ result: { content, isError: true } });
  const replies = {
    shot: failing(text("No button."), image),
    mute: failing(image),
    fine: says("Ok"),
  };
  const calls = Object.keys(replies).map((name) => call(name, {}));
  const { code, requests } = await ask(mock(replying(replies)), [
    reply(calls),
    reply([text("Done.")]),
  ]);
  expect(code).toBe(0);
  expect(requests.at(-1).body.messages.at(-1).content).toMatchObject([
    { is_error: true, content: [text("No button.")] },
    { is_error: true, content: [{ type: "text" }] },
    { is_error: false },
    { type: "image", source: { data: "aGk=" } },
    { type: "image", source: { data: "aGk=" } },
  ]);
});

test("an empty description is left out of a run's requests, and of a count", async () => {
  const server = mock({ tools: [tool("bare", { description: "" })] });
  const options = { server: { countTokens: (body) => JSON.stringify(body).length } };
  const run = await ask(server, [reply([text("Done.")])], options);
  const probe = await cliWithApi(["probe", ...targets({ server })], [], options);
  for (const { requests } of [run, probe]) {
    expect(requests.some(({ body }) => body.tools?.[0].name === "bare")).toBe(true);
    expect(requests.filter(({ status }) => status !== 200)).toEqual([]);
  }
});
