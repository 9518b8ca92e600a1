import { sameNumber } from "../grading/numbers.js";
import { tryParse } from "../util/json.js";
import { writtenJson } from "./written-json.js";

function firstChanged(value: unknown, written: unknown): string | undefined {
  if (typeof value === "number") {
    const spelling = String(written);
    const isKept = !/^[-+]?0\d/.test(spelling) && sameNumber(spelling, String(value));
    return isKept || /^0[xo]/.test(spelling) ? undefined : `${spelling} would be read as ${value}`;
  }
  if (typeof value !== "object" || value === null) return undefined;
  return Object.entries(value)
    .map(([key, item]) => firstChanged(item, Object(written)[key]))
    .find(Boolean);
}

/** Describes the first number that parsing has changed, such as 007 or a long id. Text is taken as a cell of JSON. */
export function changedNumber(value: unknown, written: unknown): string | undefined {
  if (typeof value !== "string") return firstChanged(value, written);
  const parsed = tryParse(value);
  return parsed === undefined ? undefined : firstChanged(parsed, writtenJson(value));
}
