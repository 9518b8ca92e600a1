import {
  type Device,
  type Field,
  hourlyRate,
  isYoung,
  leaders,
  SITES,
  soleLeader,
  topOfModel,
  YOUNG_HOURS,
} from "../devices.js";
import { searchByRate, topId } from "../tool-calls.js";
import { keyOf, type Question } from "./question.js";

function againstRiskiest(fleet: Device[], device: Device | undefined): string | undefined {
  const riskiest = device && topOfModel(fleet, device.model, "risk_score");
  return riskiest && `${device.device_id} vs ${riskiest.device_id}`;
}

export const headlineQuestion: Question = {
  name: "headline",
  level: 3,
  template: `Among devices with fewer than ${YOUNG_HOURS} operating hours, which had the most unplanned downtime per 100 operating hours? How does its risk score compare with that of the highest-risk device of the same model in the whole fleet? Name the two devices in that order.`,
  answerType: "pair",
  variants: () => [{}],
  key(fleet) {
    const young = fleet.filter(isYoung);
    const byRate = soleLeader(young, (device) => hourlyRate(device, "downtime_min"));
    const byTotal = soleLeader(young, (device) => device.downtime_min);
    const expected = againstRiskiest(fleet, byRate);
    const shortcut = byTotal === byRate ? undefined : againstRiskiest(fleet, byTotal);
    return expected ? { expected, shortcut } : undefined;
  },
  *solve() {
    const { best, seen } = yield* searchByRate("downtime_min", { max_hours: YOUNG_HOURS });
    if (!best) return undefined;
    const peersSeen = seen.filter((device) => device.model === best.model);
    const riskiest =
      (yield* topId("risk_score", { model: best.model })) ??
      leaders(peersSeen, (device) => device.risk_score)[0]?.device_id;
    return `${best.device_id} vs ${riskiest}`;
  },
};

const RATE_FIELDS = ["downtime_min", "alerts"] as const;
const HOUR_FLOORS = ["25", "50", "100", "200", "300", "400", "500", "750", "1000", "1500"];

export const rateQuestion: Question<{ site: string; hours: string; field: Field }> = {
  name: "rate",
  level: 3,
  template:
    "Among devices at site {site} with at least {hours} operating hours, which has the highest {field} per 100 operating hours?",
  answerType: "id",
  variants: () =>
    SITES.flatMap((site) =>
      HOUR_FLOORS.flatMap((hours) => RATE_FIELDS.map((field) => ({ site, hours, field }))),
    ),
  key(fleet, { site, hours, field }) {
    const among = fleet.filter(
      (each) => each.site === site && each.operating_hours >= Number(hours),
    );
    return keyOf(soleLeader(among, (device) => hourlyRate(device, field))?.device_id);
  },
  *solve({ site, hours, field }) {
    return (yield* searchByRate(field, { site, min_hours: Number(hours) })).best?.device_id;
  },
};
