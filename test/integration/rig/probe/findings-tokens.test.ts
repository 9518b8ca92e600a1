import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { beforeAll, describe, expect, test } from "vitest";
import { cli } from "../../../support/cli.js";
import { field, mock, object, probe, targets, tool } from "../../../support/mock-servers.js";

const BOUNDS = { minimum: -Number.MAX_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER };
const DIALECT = { $schema: "http://json-schema.org/draft-07/schema#" };

function toolsWith(bounds = {}, dialect = {}) {
  const number = field("integer", bounds);
  return [
    tool("page", { inputSchema: object({ from: number, to: number }, dialect) }),
    tool("find", { inputSchema: object({ id: number }, dialect) }),
    tool("ping"),
  ];
}
const handed = ({ inputSchema, ...rest }) => ({ ...rest, input_schema: inputSchema });
const costOf = (each) => countTokens(JSON.stringify(handed(each)));
const totalOf = (tools) => countTokens(JSON.stringify(tools.map(handed)));
const sumOf = (tools) => tools.reduce((sum, each) => sum + costOf(each), 0);

const [LEAN, PADDED] = [toolsWith(), toolsWith(BOUNDS, DIALECT)];
const servers = { before: mock({ tools: LEAN }), after: mock({ tools: PADDED }) };
const only = "definitions";

// claude-opus-5 costs $5 for a million input tokens, and counted 1,264 and 1,466 for 558 and 689.
const RATIO = (1466 - 1264) / (689 - 558);
const OPUS = ["--model", "claude-opus-5"];
const usd = (tokens) => tokens * RATIO * 0.005;
const priced = (tokens) => ({ tokens, usdPerThousandTurns: expect.closeTo(usd(tokens), 6) });

describe("tokens", () => {
  let before, after;
  beforeAll(async () => {
    ({ before, after } = (await probe([...targets(servers), ...OPUS], { only })).paths);
  });

  test("the total is of the bytes that the model is handed, priced as the model would count them", () => {
    const total = totalOf(PADDED);
    const calibrated = Math.round(1264 + (total - 558) * RATIO);
    expect(before.tokens.total).toBe(totalOf(LEAN));
    expect(after.tokens).toMatchObject({
      total,
      calibrated: { total: calibrated },
      usdPerThousandTurns: expect.closeTo(calibrated * 0.005, 6),
      cachedUsdPerThousandTurns: expect.closeTo(calibrated * 0.0005, 6),
    });
  });

  test("each tool has its tokens, its waste and its dollars", () => {
    expect(after.tokens.byTool).toEqual(
      PADDED.map((each, i) => ({
        tool: each.name,
        wasted: costOf(each) - costOf(LEAN[i]),
        ...priced(costOf(each)),
      })),
    );
  });

  test("changes from the baseline are summed by cause", () => {
    const added = (tools) => priced(sumOf(tools) - sumOf(LEAN));
    expect(after.tokens.byCause).toEqual([
      { cause: "safe-integer bounds", places: 3, ...added(toolsWith(BOUNDS)) },
      { cause: "$schema", places: 2, ...added(toolsWith({}, DIALECT)) },
    ]);
    expect([before.tokens.byCause, before.tokens.wasted]).toEqual([[], []]);
  });

  test("each change has its tool and pointer", () => {
    expect(after.identical).toBe(false);
    const found = after.changes.filter((change) => change.tool === "find");
    expect(found.map(({ kind, pointer }) => `${kind} ${pointer}`)).toEqual([
      "added /input_schema/properties/id/minimum",
      "added /input_schema/properties/id/maximum",
      "added /input_schema/$schema",
    ]);
  });

  test("the tables give a cause's places, tokens and dollars", async () => {
    const { stdout } = await cli(["probe", "--only", only, ...targets(servers), ...OPUS]);
    const { tokens } = after.tokens.byCause[0];
    const row = `| safe-integer bounds | 3 | ${tokens} | ${usd(tokens).toFixed(2)} |`;
    expect(stdout.replace(/ +/g, " ")).toContain(row);
    expect(stdout).toMatch(/1,000 turns \(estimate\).*rests only on two counts/s);
  });
});

test.each([
  ["has no known price", "my-own-model"],
  ["has no calibration", "claude-haiku-4-5"],
])("dollars are null, never zero, for a model that %s", async (_, model) => {
  const { paths } = await probe([...targets(servers), "--model", model], { only });
  const { tokens } = paths.after;
  const rows = [tokens, ...tokens.byTool, ...tokens.byCause, ...tokens.wasted];
  expect(rows.map((row) => row.usdPerThousandTurns)).toEqual(Array(8).fill(null));
});
