// Cuts text into words, numbers and symbols, so that a match can't start or end inside one.
import { ALPHANUMERIC, LETTER, matchAt, numberAt } from "./numbers.js";
import { plainText } from "./plain-text.js";

export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  /** A `code` is digits that have no one value: a date, a time, an ordinal, a version or an address. */
  kind: "number" | "code" | "word";
  /** In lower case, and without what is forgiven. */
  spelling: string;
  /** Absent where the spelling matters, as in 007. */
  value?: string;
  /** What a match must cover to include this token: itself, or the range or id that it is a part of. */
  compound: Span;
}

const MONTH_NAMES =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
const OTHER_MONTH_NAMES =
  "januar|februar|märz|mai|ju[nl]i|oktober|dezember|janvier|février|mars|avril|juin|juillet|août|(?:sept|nov|déc)embre|octobre|enero|febrero|marzo|abril|mayo|ju[nl]io|agosto|(?:sept|nov|dic)iembre|octubre";
export const MONTH = String.raw`\b(?:${MONTH_NAMES}|${OTHER_MONTH_NAMES})\b`;
const DAY = String.raw`0?([12]\d|3[01]|[1-9])(?:st|nd|rd|th)?`;
const CURRENCY = "USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|Rs";

/** Two ways to write one thing, and the way that is kept. */
const RESPELLINGS: [RegExp, string][] = [
  [new RegExp(String.raw`(${MONTH}\.?) (?:the )?${DAY}\b`, "gi"), "$1 $2"],
  [new RegExp(String.raw`(?<![\w.,:])${DAY} (?:of |de )?(?=${MONTH})`, "gi"), "$1 "],
  [/,(?<=\[[-\d.,]{1,200})(?=[-\d.,]{1,200}\])/g, ", "],
  [/(?<=\d{4}-\d\d-\d\d)t(?=\d)/gi, " "],
  [/(?<=\d) ?([ap])\.m\b\.?/gi, " $1m"],
  [/(?<=\d) ?per ?cent\b/gi, "%"],
  [new RegExp(String.raw`\b(${CURRENCY})(?=\d)`, "gi"), "$1 "],
  [
    new RegExp(String.raw`(?<![\p{L}\d%-])([-+])((?:US)?\p{Sc} ?|(?:${CURRENCY}) )(?=\.?\d)`, "gu"),
    "$2$1",
  ],
];

const withoutZeros = (code: string): string => code.replace(/\b0(?=\d)/g, "");

/** These are read before numbers are, since each starts like one. */
const CODES: [RegExp, (written: string) => string][] = [
  [/(?:\d{4}-\d\d?-\d\d?|\d\d?\/\d\d?\/\d{4})(?![-/]?\d)/y, withoutZeros],
  [
    /\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?!:?\d)/y,
    (time) => time.replace(/^0(?=\d)|(?<=:\d\d):00(?:\.0+)?$/g, ""),
  ],
  [/v\d+(?:\.\d+)+/iy, (version) => version.slice(1)],
  [/\d+(?:st|nd|rd|th|er|ème)\b|(?:19|20)\d0s\b/iy, (ordinal) => ordinal],
];
const DOTTED = /\d+(?:\.\d+)+/y;
/** "Non-compliant" doesn't say "compliant". */
const WORD = new RegExp(`(?:[Nn]on-|NON-)?${LETTER}${ALPHANUMERIC}*|.`, "suy");

function tokenAt(text: string, start: number): Token {
  const token = (kind: Token["kind"], length: number, spelling: string, value?: string): Token => {
    const span = { start, end: start + length };
    return { start, end: span.end, kind, spelling: spelling.toLowerCase(), value, compound: span };
  };
  for (const [form, respell] of CODES) {
    const code = matchAt(form, text, start)?.[0];
    if (code) return token("code", code.length, respell(code));
  }
  const number = numberAt(text, start);
  if (number) {
    const written = text.slice(start, number.end);
    const isPadded = /^0\d/.test(written);
    return token("number", written.length, written, isPadded ? undefined : number.value);
  }
  const dotted = matchAt(DOTTED, text, start)?.[0];
  if (dotted) return token("code", dotted.length, dotted);
  const word = matchAt(WORD, text, start)?.[0] ?? " ";
  return token("word", word.length, word === "—" ? "-" : word);
}

/** The tokens, and the text that their spans are in. */
export function tokenize(written: string): { text: string; tokens: Token[] } {
  const text = RESPELLINGS.reduce((all, [form, to]) => all.replace(form, to), plainText(written));
  const tokens: Token[] = [];
  for (let at = 0; at < text.length; ) {
    const token = /\s/.test(text[at] ?? "") ? undefined : tokenAt(text, at);
    if (token) tokens.push(token);
    at = token?.end ?? at + 1;
  }
  return { text, tokens };
}
