import { expect, test } from "vitest";
import { probe } from "wirerig";

test("the new server breaks no caller of the old one", async () => {
  const servers = ["old", "new"].map((name) => ({ name, command: `node ${name}.js` }));
  const { paths, gate } = await probe({ servers, only: ["definitions"], failOn: "breaking" });
  expect(paths.map(({ status }) => status)).toEqual(["ok", "ok"]);
  expect(gate?.failures).toEqual([]);
  expect(paths[1]?.tokens?.total).toBeLessThan(2000);
}, 60_000);
