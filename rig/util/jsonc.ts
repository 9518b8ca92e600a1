// JSON as people write it: with comments and trailing commas.
import { type ParseError, parse, printParseErrorCode, visit } from "jsonc-parser";
import { InputError } from "./errors.js";
import { readText } from "./files.js";

const OPTIONS = { allowTrailingComma: true };

function refuseRepeatedKeys(text: string, where: string, firstLine: number): void {
  const open: Set<string>[] = [];
  visit(
    text,
    {
      onObjectBegin: () => void open.push(new Set()),
      onObjectEnd: () => void open.pop(),
      onObjectProperty(key, _offset, _length, line) {
        if (open.at(-1)?.has(key)) {
          throw new InputError(
            `${where}, line ${firstLine + line}: "${key}" is given twice. Remove or rename one.`,
          );
        }
        open.at(-1)?.add(key);
      },
    },
    OPTIONS,
  );
}

/** An error gives the line and never quotes it, since it may hold a secret. */
export function parseJsonc(text: string, where: string, firstLine = 1): unknown {
  const errors: ParseError[] = [];
  const value = parse(text, errors, OPTIONS);
  const [first] = errors;
  if (!first) {
    refuseRepeatedKeys(text, where, firstLine);
    return value;
  }
  const lines = text.slice(0, first.offset).split(/\r\n?|\n/);
  const at = `line ${firstLine + lines.length - 1}, column ${(lines.at(-1) ?? "").length + 1}`;
  const problem = printParseErrorCode(first.error)
    .replace(/\B(?=[A-Z])/g, " ")
    .toLowerCase();
  throw new InputError(
    `${where} is not JSON: ${problem} at ${at}. Use straight double quotes, write a backslash as \\\\, and save it as UTF-8.`,
  );
}

export const readJsonc = async (file: string): Promise<unknown> =>
  parseJsonc(await readText(file), file);
