import type { Rate } from "../analysis/shares.js";

/** A report's content, before any format. Every string is plain text, and may be a stranger's. */
export type Part =
  | { kind: "heading"; level: 2 | 3; text: string }
  | { kind: "note"; text: string }
  | { kind: "table"; header: string[]; rows: string[][] };

export type Column<T> = [title: string, cell: (row: T) => string];

export const heading = (level: 2 | 3, text: string): Part => ({ kind: "heading", level, text });

export const note = (text: string): Part => ({ kind: "note", text });

export function table<T>(rows: T[], columns: Column<T>[]): Part {
  return {
    kind: "table",
    header: columns.map(([title]) => title),
    rows: rows.map((row) => columns.map(([, cell]) => cell(row))),
  };
}

export const NONE = "-";

/** Not `toLocaleString`, whose first use takes 20 ms. */
export function decimal(value: number | null | undefined, digits: number): string {
  if (value == null) return NONE;
  const rounded =
    Math.round(Number((Math.abs(value) * 10 ** digits).toPrecision(15))) / 10 ** digits;
  const text = rounded
    .toFixed(digits)
    .replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
  return value < 0 && rounded > 0 ? `-${text}` : text;
}

/** Three significant digits, from microseconds up, and never fewer than whole milliseconds. */
export function milliseconds(value: number | null | undefined): string {
  if (value == null) return NONE;
  return decimal(value, value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3);
}

const percent = (share: number): string => decimal(100 * share, 0);

export const withInterval = (rate: Rate | null | undefined): string =>
  rate ? `${rate.count}/${rate.of} (${percent(rate.low)} to ${percent(rate.high)}%)` : NONE;
