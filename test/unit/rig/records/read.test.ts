import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readRecords } from "../../../../rig/records/read.js";

const OPEN_FILES = "/proc/self/fd";

test.runIf(existsSync(OPEN_FILES))("a records file that is refused is not left open", async () => {
  const folder = mkdtempSync(join(tmpdir(), "wirerig-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "records.jsonl");
  writeFileSync(file, "not a record\n".repeat(200_000));
  const before = readdirSync(OPEN_FILES).length;
  await expect(readRecords([file], () => {}).next()).rejects.toThrow("line 1, is not JSON");
  await expect.poll(() => readdirSync(OPEN_FILES).length).toBe(before);
});
