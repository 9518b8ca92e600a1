import { type Field, topOfModel } from "../devices.js";
import { count, get, topId } from "../tool-calls.js";
import { topQuestion } from "./one-call.js";
import { keyOf, type Question } from "./question.js";

export const topSiteQuestion: Question<{ model: string; field: Field }> = {
  name: "top-site",
  level: 2,
  template:
    "Find the {model} device with the highest {field}, then get its record. At which site is it?",
  answerType: "site",
  variants: topQuestion.variants,
  key: (fleet, { model, field }) => keyOf(topOfModel(fleet, model, field)?.site),
  *solve({ model, field }) {
    return (yield* get(yield* topId(field, { model })))?.site;
  },
};

export const peersQuestion: Question<{ id: string }> = {
  name: "peers",
  level: 2,
  template: "How many devices, itself included, have the same model and site as device {id}?",
  answerType: "number",
  variants: (fleet) => fleet.map(({ device_id: id }) => ({ id })),
  key(fleet, { id }) {
    const { model, site } = fleet.find((device) => device.device_id === id) ?? {};
    return keyOf(fleet.filter((device) => device.model === model && device.site === site).length);
  },
  *solve({ id }) {
    const device = yield* get(id);
    return device && (yield* count({ model: device.model, site: device.site }));
  },
};
