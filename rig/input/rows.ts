// A tasks file's entries with their lines, whatever its format.
import { extname } from "node:path";
import { parse as parseCsv } from "csv-parse/sync";
import { isMap, isSeq } from "yaml";
import { InputError, messageOf } from "../util/errors.js";
import { readText } from "../util/files.js";
import { listOf, recordOf } from "../util/json.js";
import { parseJsonc } from "../util/jsonc.js";
import { writtenJson } from "./written-json.js";
import { parseYaml } from "./yaml.js";

export interface Row {
  value: unknown;
  /** The same, with each number as text, so that 007 and an id of 20 digits keep their digits. */
  written: unknown;
  /** Of an item in a field's list, of the field, or of the entry. */
  lineOf(field?: string, place?: number): number;
}

export interface Rows {
  rows: Row[];
  /** What stands beside the list in a YAML file. */
  settings?: unknown;
}

/** What a file is expected to hold. */
export interface RowFormat {
  /** In YAML, the key that the list may stand under. */
  listName: string;
  /** In CSV, those that must be there. The first finds the header. */
  columns: string[];
  /** In YAML, those that hold free text, which a "#" could cut short. */
  textFields: string[];
  what: string;
}

/** Neither the case of a field's name nor the space around it matters. */
export const nameOf = (key: unknown): string => String(key).trim().toLowerCase();

export const byName = (row: unknown): Record<string, unknown> =>
  Object.fromEntries(Object.entries(recordOf(row)).map(([key, item]) => [nameOf(key), item]));

function fromYaml(
  text: string,
  file: string,
  { listName, textFields }: Pick<RowFormat, "listName" | "textFields">,
): Rows {
  const { value, written, document, lineOf: lineAt } = parseYaml(text, file, textFields);
  const list = isMap(document.contents) ? document.get(listName) : document.contents;
  if (!isSeq(list))
    throw new InputError(
      `${file} must be a list of ${listName}, or have one under "${listName}:".`,
    );
  const itemsOf = (root: unknown): unknown[] => listOf(recordOf(root)[listName] ?? root);
  const { [listName]: _, ...settings } = recordOf(written);
  const rows = list.items.map((item, index) => ({
    value: itemsOf(value)[index],
    written: itemsOf(written)[index],
    lineOf(field?: string, place?: number) {
      const pair = isMap(item)
        ? item.items.find(({ key }) => nameOf(key) === nameOf(field))
        : undefined;
      const inList = isSeq(pair?.value) && place !== undefined && pair.value.items[place];
      return lineAt(inList) ?? lineAt(pair?.key) ?? lineAt(item) ?? 1;
    },
  }));
  return { rows, settings };
}

function fromJsonLines(text: string, file: string): Rows {
  const rows = text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (/^\s*($|#|\/\/)/.test(line)) return [];
    const value = parseJsonc(line, file, index + 1);
    return [{ value, written: writtenJson(line), lineOf: () => index + 1 }];
  });
  return { rows };
}

function fromCsv(text: string, file: string, { columns }: RowFormat): Rows {
  const lacks = (column: string | undefined, line: number): InputError =>
    new InputError(
      `${file}, line ${line}: no column is named "${column}". Start with a row such as: id,${columns.join(",")}`,
    );
  // The header is the first line that names that column, and what stands beside its name separates.
  const header = new RegExp(`^(?:.*([,;\\t|]))? *"?${columns[0]}"? *(?:([,;\\t|]).*)?$`, "im").exec(
    text,
  );
  if (!header) throw lacks(columns[0], 1);
  const skipped = text.slice(0, header.index).split(/\r\n?|\n/).length - 1;
  try {
    const records = parseCsv(text.slice(header.index).replace(/\r\n?/g, "\n"), {
      delimiter: header[1] ?? header[2] ?? ",",
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      info: true,
    }) as unknown as { record: string[]; info: { lines: number } }[];
    const names = records[0]?.record ?? [];
    const absent = columns.find((column) => !names.some((name) => name.toLowerCase() === column));
    if (absent) throw lacks(absent, skipped + 1);
    const twice = names.find(
      (name, index) =>
        name !== "" &&
        names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) < index,
    );
    if (twice)
      throw new InputError(
        `${file}, line ${skipped + 1}: two columns are named "${twice}". Remove or rename one.`,
      );
    const rows = records.slice(1).flatMap(({ record }, index) => {
      const line = skipped + (records[index]?.info.lines ?? 0) + 1;
      const cells = record.flatMap((cell, column) => (cell === "" ? [] : [[names[column], cell]]));
      if (cells.some(([name]) => name === undefined))
        throw new InputError(
          `${file}, line ${line}, has more cells than the header. Quote any text that holds the separator.`,
        );
      const value = Object.fromEntries(cells.filter(([name]) => name !== ""));
      return cells.length > 0 ? [{ value, written: value, lineOf: () => line }] : [];
    });
    return { rows };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${file} is not CSV. ${messageOf(error).replace(/line (\d+)/, (_, line) => `line ${Number(line) + skipped}`)}`,
    );
  }
}

/** JSON is YAML too, but for its comment lines. */
const READERS = new Map<string, (text: string, file: string, format: RowFormat) => Rows>([
  [".yaml", fromYaml],
  [".yml", fromYaml],
  [".json", (text, ...rest) => fromYaml(text.replace(/^[ \t]*\/\/.*/gm, ""), ...rest)],
  [".jsonl", fromJsonLines],
  [".ndjson", fromJsonLines],
  [".csv", fromCsv],
  [".tsv", fromCsv],
]);

async function readUtf8(file: string): Promise<string> {
  const text = await readText(file);
  const garbled = text.search(/[\0\ufffd]/);
  if (garbled < 0) return text;
  throw new InputError(
    `${file}, line ${text.slice(0, garbled).split("\n").length}, is not UTF-8. Save the file again as UTF-8.`,
  );
}

export async function readRows(file: string, format: RowFormat): Promise<Rows> {
  const read = READERS.get(extname(file).toLowerCase());
  if (!read)
    throw new InputError(`${file} must be ${format.what} (${[...READERS.keys()].join(", ")}).`);
  return read(await readUtf8(file), file, format);
}

/** YAML or JSON, whatever the file's name. */
export const readList = async (file: string, listName: string): Promise<Rows> =>
  fromYaml(await readUtf8(file), file, { listName, textFields: [] });
