import { InputError } from "../util/errors.js";
import { readText } from "../util/files.js";

export interface DataRow {
  /** Trimmed, and undefined if it is empty. The case of a field's name doesn't matter. */
  get(field: string): string | undefined;
  /** Throws an `InputError` that names the file, the line and the field. */
  fail(field: string, problem: string): never;
}

/** The rows of a user's CSV, JSON Lines, JSON or YAML file. Each has every one of `required`. */
export async function readData(file: string, required: [string, ...string[]]): Promise<DataRow[]> {
  // On demand, so that no server's start-up pays for the parsers.
  const { byName, readRows } = await import("./rows.js");
  const { rows } = await readRows(file, {
    listName: "rows",
    columns: required,
    textFields: [...required, "id"],
    what: "a table of data",
  });
  if (rows.length === 0)
    throw new InputError(`${file} has no rows. Each needs ${required.join(" and ")}.`);
  return rows.map(({ written, lineOf }) => {
    const fields = new Map(Object.entries(byName(written)));
    const row: DataRow = {
      get(field) {
        const item = fields.get(field) ?? "";
        return typeof item === "object"
          ? row.fail(field, "give text")
          : String(item).trim() || undefined;
      },
      fail(field, problem) {
        throw new InputError(`${file}, line ${lineOf(field)}, field "${field}": ${problem}.`);
      },
    };
    for (const field of required)
      if (!row.get(field))
        row.fail(field, `it is missing or empty. Each row needs ${required.join(" and ")}`);
    return row;
  });
}

/**
 * A user's YAML or JSON, as `value`, and as `written`, where each number is the text that was typed.
 * Throws an `InputError`, also if a comment seems to have cut one of `textFields` short.
 */
export async function readYaml(
  file: string,
  textFields: string[],
): Promise<{ value: unknown; written: unknown }> {
  return (await import("./yaml.js")).parseYaml(await readText(file), file, textFields);
}

/** JSON that may have comments and trailing commas. The parser is loaded on demand, as no server's start-up should pay for it. */
export const parseTypedJson = async (text: string, where: string): Promise<unknown> =>
  (await import("../util/jsonc.js")).parseJsonc(text, where);
