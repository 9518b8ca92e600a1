// How the scripted solver uses the tools. A call with no result gives undefined, and the solver goes
// on with what it has.
import { type Call, type ToolResult, tryParse } from "../../rig/index.js";
import { type Device, type Field, hourlyRate, leaders } from "./devices.js";

export type Steps<T> = Generator<Call[], T, ToolResult[]>;

export interface Filters {
  model?: string;
  site?: string;
  min_hours?: number;
  max_hours?: number;
}

interface Ranking {
  total_matching: number;
  devices: (Pick<Device, "device_id" | "model"> & Partial<Device>)[];
}

function* callEach<T>(tool: string, inputs: object[]): Steps<(T | undefined)[]> {
  if (inputs.length === 0) return [];
  const results = yield inputs.map((input) => ({ tool, input }));
  return results.map(({ isError, content: [first] }) =>
    isError || first?.type !== "text" ? undefined : (tryParse(first.text) as T | undefined),
  );
}

export function* count(filters: Filters): Steps<number | undefined> {
  const [result] = yield* callEach<{ count: number }>("count_devices", [filters]);
  return result?.count;
}

function* rank(field: Field, limit: number, filters: Filters): Steps<Ranking | undefined> {
  const [ranking] = yield* callEach<Ranking>("top_devices", [{ field, limit, ...filters }]);
  return ranking;
}

export function* topId(field: Field, filters: Filters): Steps<string | undefined> {
  return (yield* rank(field, 1, filters))?.devices[0]?.device_id;
}

function* getEach(ids: string[]): Steps<Device[]> {
  const inputs = ids.map((device_id) => ({ device_id }));
  return (yield* callEach<Device>("get_device", inputs)).filter((device) => device !== undefined);
}

export function* get(id: string | undefined): Steps<Device | undefined> {
  return (yield* getEach(id ? [id] : []))[0];
}

const PAGE = 5;

/**
 * Finds the highest rate exactly, though no tool ranks by it. A device that isn't among the top
 * few by raw value can beat them only with fewer hours than any of them, and with few enough that
 * the last one's value would beat the best rate so far. So each round lowers `max_hours`.
 */
export function* searchByRate(
  field: Field,
  filters: Filters,
): Steps<{ best: Device | undefined; seen: Device[] }> {
  const seen: Device[] = [];
  let within = filters;
  for (;;) {
    const ranking = yield* rank(field, PAGE, within);
    const rows = ranking?.devices ?? [];
    const page = yield* getEach(rows.map((row) => row.device_id));
    seen.push(...page);
    const [best] = leaders(seen, (device) => hourlyRate(device, field));
    const last = page.at(-1);
    if (!best || !last?.[field] || ranking?.total_matching === rows.length) return { best, seen };
    const max_hours = Math.min(
      ...page.map((device) => device.operating_hours),
      Math.ceil((last[field] * best.operating_hours) / best[field]),
    );
    within = { ...filters, max_hours };
  }
}
