import { describe, expect, test } from "vitest";
import { generateFleet } from "../../../../suites/fleet/generate.js";
import { fleet } from "../../../../suites/fleet/index.js";

const rate = (device) => (100 * device.downtime_min) / device.operating_hours;
const ranked = (devices, score) => devices.toSorted((a, b) => score(b) - score(a));
const youngIn = (devices) => devices.filter((device) => device.operating_hours < 500);
const byRisk = (devices, model) =>
  ranked(
    devices.filter((device) => device.model === model),
    (device) => device.risk_score,
  );

describe("the default seed", () => {
  const devices = generateFleet(1);
  const young = youngIn(devices);

  test("has the landmarks", () => {
    expect(young).toHaveLength(254);
    expect(ranked(young, rate).slice(0, 2)).toMatchObject([
      { device_id: "AV3-007", operating_hours: 76, downtime_min: 68, risk_score: 57 },
      { device_id: "IL7-032", operating_hours: 453, downtime_min: 314, risk_score: 99 },
    ]);
    const byDowntime = ranked(young, (device) => device.downtime_min).map((each) => each.device_id);
    expect(byDowntime[0]).toBe("IL7-032");
    expect(byDowntime.slice(0, 10)).not.toContain("AV3-007");
    expect(byRisk(devices, "Aeris V3")[0]).toMatchObject({ device_id: "AV3-024", risk_score: 85 });
    expect(byRisk(devices, "InfusaLine 700")[0].device_id).toBe("IL7-032");
  });

  test("has the headline task first, with its answer and its shortcut", () => {
    const [first] = fleet.tasks(1);
    expect(first).toMatchObject({
      id: "headline",
      expected: "AV3-007 vs AV3-024",
      shortcut: "IL7-032 vs IL7-032",
    });
  });

  test("has over 1,000 tasks, with distinct ids and prompts, on three levels", () => {
    const tasks = [...fleet.tasks(1)];
    expect(tasks.length).toBeGreaterThan(1000);
    expect(new Set(tasks.map((task) => task.id)).size).toBe(tasks.length);
    expect(new Set(tasks.map((task) => task.prompt)).size).toBe(tasks.length);
    expect(new Set(tasks.map((task) => task.level))).toEqual(new Set([1, 2, 3]));
  });
});

test("every seed gives 400 well-formed devices, and no tie for the headline answer", () => {
  for (let seed = 0; seed < 200; seed += 1) {
    const devices = generateFleet(seed);
    const sizes = ["IL4", "IL7", "CT5", "AV3", "RP2"].map(
      (prefix) => devices.filter((device) => device.device_id.startsWith(prefix)).length,
    );
    expect(sizes).toEqual([150, 90, 80, 45, 35]);
    const wellFormed = ({ operating_hours, risk_score, downtime_min, alerts }) =>
      [operating_hours, risk_score, downtime_min, alerts].every(Number.isInteger) &&
      Math.min(operating_hours - 1, risk_score - 1, 99 - risk_score, downtime_min, alerts) >= 0;
    expect(devices.filter((device) => !wellFormed(device))).toEqual([]);

    const [first, second] = ranked(youngIn(devices), rate);
    const [riskiest, next] = byRisk(devices, first.model);
    expect(rate(first)).toBeGreaterThan(rate(second));
    expect(riskiest.risk_score).toBeGreaterThan(next.risk_score);
    const [headline] = fleet.tasks(seed);
    expect(headline.expected).toBe(`${first.device_id} vs ${riskiest.device_id}`);
  }
});

describe("the handlers", () => {
  const call = (name, input) =>
    fleet
      .createTools({ seed: 1 })
      .find((tool) => tool.name === name)
      .handler(input);

  test("min_hours is inclusive and max_hours exclusive", () => {
    const within = { field: "downtime_min", model: "Aeris V3", min_hours: 76 };
    expect(call("top_devices", { ...within, max_hours: 77 }).devices[0].device_id).toBe("AV3-007");
    expect(call("top_devices", { ...within, max_hours: 76 }).devices).toEqual([]);
  });

  test("top_devices gives five rows by default, each with the id, the model and one field", () => {
    const result = call("top_devices", { field: "downtime_min", max_hours: 500 });
    expect(result).toMatchObject({ total_matching: 254, returned: 5 });
    expect(result.devices[0]).toEqual({
      device_id: "IL7-032",
      model: "InfusaLine 700",
      downtime_min: 314,
    });
  });

  test.each(["av3-007", "AV3007", " av3_007.", "AV3 007"])("get_device forgives %j", (id) => {
    expect(call("get_device", { device_id: id }).device_id).toBe("AV3-007");
  });

  test.each([0, 11, 2.5, "5"])("a limit of %j is refused with the range", (limit) => {
    expect(() => call("top_devices", { field: "alerts", limit })).toThrow("from 1 to 10");
  });
});
