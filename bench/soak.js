// `npm run soak`: 1,000 scripted runs under random faults. Exits 1 unless all end, and leave nothing behind.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { median } from "simple-statistics";
import { kindsOn } from "../dist/client/faults/wires.js";

const FOLDER = ".wirerig/bench/soak";
const RUNS = 1000;
/** It is on each server's command line too, which is how one that is left over is found. */
const SEED = "271828";
const HANG_MS = 30 * 60_000;
/** The report keeps a summary of each run, and code is still being compiled. */
const MOST_KIB_A_RUN = 10;

const OPTIONS = { delay: "ms=600,", oversize: "bytes=20000," };
const [RETRY, RESTART] = ["retry:backoffMs=10", "restart:backoffMs=10"];

const PATHS = [
  ["direct", "direct", ["none", RETRY]],
  ["mcp", "stdio", ["none", "explain", RETRY, RESTART]],
  ["mcp-v2", "stdio", [RESTART]],
  ["mcp-http", "http", ["none", RETRY, RESTART]],
];

const conditions = PATHS.flatMap(([path, wire, recoveries]) => {
  const faults = kindsOn(wire).map((kind) => `${kind}:${OPTIONS[kind] ?? ""}chance=0.03`);
  return recoveries.map((recovery) => ({
    name: `${path} ${recovery}`,
    path,
    faults,
    recovery,
    timeoutMs: 400,
  }));
});

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER, { recursive: true });
writeFileSync(`${FOLDER}/conditions.json`, JSON.stringify(conditions));
const flags = `--model scripted --conditions ${FOLDER}/conditions.json --tasks ${RUNS / conditions.length} --n 1 --concurrency 3 --seed ${SEED} --out ${FOLDER}`;
const child = spawn(
  process.execPath,
  [
    "--expose-gc",
    "--require",
    "./bench/heap.cjs",
    "dist/bundle/cli.js",
    "experiment",
    ...flags.split(" "),
  ],
  { stdio: ["ignore", "ignore", "pipe"], timeout: HANG_MS },
);
const ended = once(child, "close");

const samples = [];
let done = 0;
for await (const line of createInterface(child.stderr)) {
  done = Number(/^\[(\d+)\//.exec(line)?.[1] ?? done);
  const heap = /^heap KiB (\d+)$/.exec(line);
  if (heap) samples.push({ done, kib: Number(heap[1]) });
  else if (!line.startsWith("[") || done % 100 === 0) console.error(line);
}
const [status] = await ended;

const records = readFileSync(`${FOLDER}/records.jsonl`, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const fired = records.flatMap(({ faults }) =>
  faults.filter((each) => each.fired).map(({ kind }) => kind),
);
const left = execFileSync("ps", ["-eo", "args"], { encoding: "utf8" })
  .split("\n")
  .filter((line) => line.includes(`--seed ${SEED}`)).length;
const heapAround = (runs) =>
  median(samples.filter((each) => Math.abs(each.done - runs) <= 100).map(({ kib }) => kib));
const [early, late] = [heapAround(300), heapAround(900)];
const growth = (late - early) / 600;

console.log(`Exit status ${status}, with ${records.length} records, and ${left} processes left.
${fired.length} faults fired, of ${new Set(fired).size} kinds, with ${records.reduce((total, { restarts }) => total + restarts, 0)} restarts.
Memory in use after collection: ${(early / 1024).toFixed(1)} MiB around run 300, and ${(late / 1024).toFixed(1)} around run 900 (${growth.toFixed(1)} KiB a run).`);
if (status !== 0 || records.length !== RUNS || left > 0 || growth > MOST_KIB_A_RUN)
  process.exitCode = 1;
