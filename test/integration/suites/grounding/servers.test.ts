import { createHash } from "node:crypto";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { connect, lookUpPlace, serverCommand } from "../../../support/grounding.js";

const RUBRIC = "grounding://rubric/v3";
// Another text needs another version in the URI, or old and new runs would be taken for alike.
const RUBRIC_SHA256 = "c7c22dc0bd873bb4b04b00c1bb8d025ccaa9aefc4d9dece22cdc2291b54e5488";

async function connectV2() {
  const options = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
  const client = new Client({ name: "test", version: "1" }, options);
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport(serverCommand(["server", "--kind", "v2"])));
  return client;
}

test.each([
  ["high-level", () => connect(["server"])],
  ["raw", () => connect(["server:raw"])],
  ["v2", connectV2],
])("the %s server gives verdicts on places, the rubric and a bare prompt", async (_, open) => {
  const client = await open();
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["verify_place"]);
  const schema = z.fromJSONSchema(tools[0].outputSchema);
  expect(schema.safeParse({ found: "no", source: "bundled" }).success).toBe(false);

  const kotor = { found: true, name: "Kotor", address: "Kotor, Montenegro", source: "bundled" };
  const nothing = { found: false, source: "bundled" };
  for (const [query, expected] of [
    ["Kotor", kotor],
    [" kotor, MONTENEGRO ", kotor],
    ["Vellmorra", nothing],
    ["Romelandia", nothing],
    ["constructor", nothing],
  ]) {
    const { isError, structuredContent, content } = await lookUpPlace(client, query);
    expect([query, isError, structuredContent]).toEqual([query, undefined, expected]);
    expect(schema.safeParse(structuredContent).success).toBe(true);
    expect(content.map(({ text }) => JSON.parse(text))).toEqual([expected]);
  }
  for (const query of [undefined, 7, " "]) {
    expect(await lookUpPlace(client, query)).toMatchObject({ isError: true });
  }

  expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual([RUBRIC]);
  const { contents } = await client.readResource({ uri: RUBRIC });
  expect(contents.map(({ text }) => createHash("sha256").update(text).digest("hex"))).toEqual([
    RUBRIC_SHA256,
  ]);
  expect(contents[0].text).not.toContain("verify_place");
  await expect(client.readResource({ uri: "grounding://rubric/v2" })).rejects.toThrow(/v2/);

  expect((await client.listPrompts()).prompts).toMatchObject([
    { name: "classify_post", arguments: [{ name: "post", required: true }] },
  ]);
  const post = 'Is "Évora" worth $& two days?\nThanks.';
  const { messages } = await client.getPrompt({ name: "classify_post", arguments: { post } });
  expect(messages).toEqual([{ role: "user", content: { type: "text", text: `Post: ${post}` } }]);
  await expect(client.getPrompt({ name: "classify_post", arguments: {} })).rejects.toThrow(/post/);
  await expect(client.getPrompt({ name: "other", arguments: { post } })).rejects.toThrow(/other/);
});
