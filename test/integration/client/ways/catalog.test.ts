import { expect, test } from "vitest";
import { openMcpPath } from "../../../../client/paths/mcp.ts";
import { applyWay } from "../../../../client/ways/catalog.ts";
import { withPath, wrapPath } from "../../../../rig/core/path.ts";
import { mock, tool } from "../../../support/mock-servers.ts";
import { condition } from "../../../support/rig.ts";

const TOOLS = ["b", "files.read", "a"].map((name) => tool(name, { title: `Title of ${name}` }));

test.each([
  ["keeps", (tools) => tools, ["b", "files.read", "a"]],
  ["reorders", (tools) => tools.toReversed(), ["a", "files.read", "b"]],
  ["drops", (tools) => tools.slice(1), ["files.read", "a"]],
  [
    "adds",
    (tools) => [{ ...tools[0], name: "search" }, ...tools],
    [undefined, "b", "files.read", "a"],
  ],
  [
    "renames",
    (tools) => tools.map((each) => ({ ...each, name: `my_${each.name}` })),
    ["b", "files.read", "a"],
  ],
])(
  "when a way %s tools, each is still paired with what its server said of it",
  async (_, change, owners) => {
    const server = mock({ tools: TOOLS });
    const way = (path) => wrapPath(path, { list: async () => change(await path.list()) });
    const path = applyWay(way, await openMcpPath(server.entry, condition("mcp")));
    const { value } = await withPath(path, () => path.list().then(() => path.describe()));
    expect(value.tools.map(({ title }) => title)).toEqual(
      owners.map((name) => name && `Title of ${name}`),
    );
    expect(server.received().filter(({ method }) => method === "tools/list")).toHaveLength(1);
  },
);
