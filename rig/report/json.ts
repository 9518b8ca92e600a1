import { printable } from "../util/text.js";

/** `printable` writes JSON's own escapes, so the value is unchanged and a terminal is safe. */
export const toJson = (value: unknown): string => `${printable(JSON.stringify(value, null, 2))}\n`;
