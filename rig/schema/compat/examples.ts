import { excerpt } from "../../util/text.js";
import type { Harm } from "./harm.js";

/** Both in characters and values. An example is stored in a file that people commit. */
const LARGEST_STORED = 20_000;
const LARGEST_CHECKED = 25_000_000;
/** Parts may be shared, so an example can have far more than it took to make. */
const MOST_PARTS = 1_500_000;
/** A text or a list that is longer is given by its length. */
const LONGEST_SHOWN = 50;
const OUTLINE_WIDTH = 200;

function isLargerThan(limit: number, example: unknown): boolean {
  let size = 0;
  const values = [example];
  for (const value of values) {
    size += typeof value === "string" ? value.length + 1 : 1;
    if (size > limit || values.length > MOST_PARTS) return true;
    if (typeof value === "object" && value)
      for (const part of Object.values(value)) values.push(part);
  }
  return false;
}

export const isTooLargeToCheck = (example: unknown): boolean =>
  isLargerThan(LARGEST_CHECKED, example);

function outline(value: unknown): string {
  if (typeof value === "string" && value.length > LONGEST_SHOWN)
    return `<${value.length} characters>`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value))
    return value.length > LONGEST_SHOWN ? `<${value.length} items>` : `[${value.map(outline)}]`;
  return `{${Object.entries(value).map(([key, part]) => `${JSON.stringify(key)}:${outline(part)}`)}}`;
}

/** For an example that the validator has confirmed. */
export const harmShownBy = (example: unknown): Harm =>
  isLargerThan(LARGEST_STORED, example)
    ? { largeExample: excerpt(outline(example), OUTLINE_WIDTH) }
    : { example };
