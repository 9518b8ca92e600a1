import type { PathProbe, Timing } from "../../probe/format.js";
import { excerpt } from "../../util/text.js";
import { capped } from "../capped.js";
import { type Column, decimal, heading, milliseconds, NONE, note, type Part } from "../document.js";

interface Row extends Partial<Timing> {
  path: string;
  call?: string;
  startupMs?: number;
}

/** With fewer calls, the 95th percentile is just the slowest one. */
const FEWEST_FOR_P95 = 20;

export function latencyRows({ name: path, latency, calls = [] }: PathProbe): Row[] {
  if (!latency) return [];
  const timed = calls.flatMap(({ tool, input, latency: timing }) =>
    timing
      ? [{ path, call: `${tool} ${excerpt(JSON.stringify(input) ?? "", 30)}`, ...timing }]
      : [],
  );
  if (timed.length === 0) return [{ path, ...latency }];
  return timed.map((row, index) => (index === 0 ? { ...row, startupMs: latency.startupMs } : row));
}

export function latencyTable(paths: PathProbe[]): Part[] {
  const rows = paths.flatMap(latencyRows);
  if (rows.length === 0) return [];
  const timed = rows.some((row) => row.calls);
  const repeated = rows.filter(({ calls = 0 }) => calls > 1);
  const unsettled = [...new Set(repeated.filter((row) => !row.settled).map((row) => row.path))];
  const timing: Column<Row>[] = [
    ["Median", (row) => milliseconds(row.medianMs)],
    ["p95", (row) => ((row.calls ?? 0) < FEWEST_FOR_P95 ? NONE : milliseconds(row.p95Ms))],
    ["Range of round medians", (row) => row.roundMediansMs?.map(milliseconds).join(" to ") ?? NONE],
    ["Median when cold", (row) => milliseconds(row.coldMedianMs)],
    ["Calls", (row) => decimal(row.calls, 0)],
    ["Warm-up calls", (row) => decimal(row.warmupCalls, 0)],
  ];
  const call: Column<Row> = ["Call", (row) => row.call ?? NONE];
  return [
    heading(3, "Latency, in ms"),
    ...capped(rows, [
      ["Path", (row) => row.path],
      ...(rows.some((row) => row.call) ? [call] : []),
      ...(timed ? timing.slice(0, repeated.length > 0 ? undefined : 1) : []),
      ["Start-up", (row) => milliseconds(row.startupMs)],
    ]),
    ...(rows.some(({ calls }) => calls === 1)
      ? [
          note(
            "A call that may have effects is timed once, cold, which says little. To repeat it, pass --only latency.",
          ),
        ]
      : []),
    ...(repeated.length > 0 && paths.length > 1
      ? [note("Calls are interleaved. Paths whose ranges overlap may not differ.")]
      : []),
    ...(unsettled.length > 0
      ? [
          note(
            `Warning: ${unsettled.join(", ")} had not settled, so the median may still be falling.`,
          ),
        ]
      : []),
  ];
}
