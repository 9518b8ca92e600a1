import { FIELDS, type Field, MODELS, SITES, topOfModel } from "../devices.js";
import { count, get, topId } from "../tool-calls.js";
import { keyOf, type Question } from "./question.js";

export const countQuestion: Question<{ model: string; site: string }> = {
  name: "count",
  level: 1,
  template: "How many {model} devices are at site {site}?",
  answerType: "number",
  variants: () => MODELS.flatMap((model) => SITES.map((site) => ({ model, site }))),
  key: (fleet, { model, site }) =>
    keyOf(fleet.filter((device) => device.model === model && device.site === site).length),
  solve: count,
};

export const topQuestion: Question<{ model: string; field: Field }> = {
  name: "top",
  level: 1,
  template: "Which {model} device has the highest {field}?",
  answerType: "id",
  variants: () => MODELS.flatMap((model) => FIELDS.map((field) => ({ model, field }))),
  key: (fleet, { model, field }) => keyOf(topOfModel(fleet, model, field)?.device_id),
  solve: ({ model, field }) => topId(field, { model }),
};

export const lookupQuestion: Question<{ id: string; field: Field }> = {
  name: "lookup",
  level: 1,
  template: "Get the record of the device with id {id}. What is its {field} value?",
  answerType: "number",
  variants: (fleet) => fleet.flatMap(({ device_id: id }) => FIELDS.map((field) => ({ id, field }))),
  key: (fleet, { id, field }) => keyOf(fleet.find((device) => device.device_id === id)?.[field]),
  *solve({ id, field }) {
    return (yield* get(id))?.[field];
  },
};
