// Numbers that a JavaScript client reads differently from how the server wrote them.
import { createScanner } from "jsonc-parser";
import { tryParse } from "./json.js";

/** The significant digits and the power of ten, so that 1.50e2 and 150 compare equal. */
function normalised(literal: string): { digits: string; power: number } {
  const [mantissa = "", exponent = "0"] = literal.replace(/^-/, "").split(/e/i);
  const [integer = "", fraction = ""] = mantissa.split(".");
  const unpadded = (integer + fraction).replace(/^0+/, "");
  const digits = unpadded.slice(0, unpadded.search(/[1-9]0*$/) + 1);
  return { digits, power: digits ? Number(exponent) - fraction.length + unpadded.length : 0 };
}

function survivesParsing(literal: string): boolean {
  const value = Number(literal);
  if (!Number.isFinite(value)) return false;
  const sent = normalised(literal);
  const spellings = [String(value)];
  // C prints the double 0.1 as 0.10000000000000001, and nothing is lost in reading that.
  if (!Number.isInteger(value) && sent.digits.length === 17) spellings.push(value.toPrecision(17));
  return spellings
    .map(normalised)
    .some((kept) => kept.digits === sent.digits && kept.power === sent.power);
}

const MAY_BE_LOST = /[\d.]{16}|\de[+-]?\d{3}/i;

function* lostIn(text: string): Generator<{ start: number; literal: string }> {
  if (!MAY_BE_LOST.test(text)) return;
  const scanner = createScanner(text, true);
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const start = scanner.getTokenOffset();
    if (!/[-\d]/.test(text.charAt(start))) continue;
    const literal = text.slice(start, scanner.getPosition());
    if (MAY_BE_LOST.test(literal) && !survivesParsing(literal)) yield { start, literal };
  }
}

/** The numbers in a JSON text that `JSON.parse` changes, as they were written. */
export const lostNumbers = (text: string): string[] => [
  ...new Set([...lostIn(text)].map(({ literal }) => literal)),
];

/** Like `tryParse`, but a number that parsing would change becomes a string of its digits. */
export function tryParseExactly(text: string): unknown {
  if (tryParse(text) === undefined) return undefined;
  let [quoted, at] = ["", 0];
  for (const { start, literal } of lostIn(text)) {
    quoted += `${text.slice(at, start)}"${literal}"`;
    at = start + literal.length;
  }
  return JSON.parse(quoted + text.slice(at));
}
