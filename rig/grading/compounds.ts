// Finds the numbers that are only a part of something: an id, a date, a fraction or a range.
import { ALPHANUMERIC, LETTER } from "./numbers.js";
import { MONTH, type Span, type Token } from "./tokens.js";

const spansOf = (text: string, form: RegExp): (Span & { written: string })[] =>
  [...text.matchAll(form)].map(({ index, 0: written }) => ({
    start: index,
    end: index + written.length,
    written,
  }));

const CHAIN = new RegExp(
  String.raw`${ALPHANUMERIC}+(?:(?:[-_]|(?<=\d)\.(?=\d))${ALPHANUMERIC}+)*`,
  "gu",
);
const DIGIT_AFTER_LETTER = new RegExp(String.raw`${LETTER}[-_]?\d`, "u");
/** Such as 1e3, 12m2 and v1.2. */
const NOT_AN_ID = /^(?:[\d.]+(?:e-?\d{1,3}|[ck]?m[23])|v\d+\.[\d.]+)$/i;

/** Such as A-12 and 3x4. A word that follows, as in "A-12-based", is no part of it. */
const idsIn = (text: string): Span[] =>
  spansOf(text, CHAIN)
    .filter(({ written }) => DIGIT_AFTER_LETTER.test(written))
    .filter(({ written }) => !NOT_AN_ID.test(written))
    .map(({ start, end, written }) => ({
      start,
      end: end - (/-\p{L}{3,}$/u.exec(written)?.[0].length ?? 0),
    }));

/** Here 1.10 is not 1.1. */
const VERSION =
  /(?<=\b(?:(?:versions?|firmware)(?: is| was|:)?|ver\.?|release|build|section|chapter|python|node(?:\.js)?|php|ruby|kubernetes) )\d+\.\d+/gi;

const DAY = String.raw`(?:[12]\d|3[01]|[1-9])`;
const DATE = new RegExp(
  String.raw`${MONTH}\.? ${DAY}\b(?![.,:]\d{1,3}\b|%)|(?<![\d.,:])\b${DAY}(?:[ -]${MONTH}|\. ${MONTH} \d{4})`,
  "gi",
);
const NOT_A_MONTH = /\b(?:may|mar|march|Mars)\b/;

const PHRASES = [
  /(?<!:)\b\d\d? ?(?:[ap]m|o'clock)\b/gi,
  /\b\d+ \d\d?\/\d\d?(?![\d/])|\b\d+ and (?:a|one|two|three)[ -](?:half|thirds?|quarters?)\b/gi,
  /\b\d+ dozen\b|(?<!\d)(?:19|20)\d\d\/\d\d\b/gi,
  /\b\d+-[A-Z]\b/g,
  /(?<![\d.])\d+(?:\.\d+)*(?:\.x\b|\.\d+-(?:alpha|beta|rc|dev|pre))/gi,
  /\(\d{3}\) ?\d{3}-\d{4}|\b(?:UTC|GMT)\+\d\d?/g,
  /(?<!\d)\d\d?(?:[月월](?: ?\d\d?[日일])?|[時时点시] ?\d\d?[分분])/g,
];

/** A first line alone may be an answer and a sentence, as in "12. That is all." */
function listMarkersIn(text: string): Span[] {
  const markers = spansOf(text, /(?<=^(?:#+ )?)\d{1,3}[.)](?= \S)/gm);
  return markers.length > 1 ? markers : markers.filter(({ start }) => start > 0);
}

const UNIT = String.raw`(?: ?%|°?\p{L}{0,3})`;
const JOINED = new RegExp(String.raw`^(?: ?[/^] ?|:|${UNIT}[-~到至]\p{Sc}?|\.\.|'|)$`, "u");
const TO = new RegExp(String.raw`^${UNIT} (?:[-~]|to|through|until|bis|à|до) \p{Sc}?$`, "iu");
const AND = new RegExp(String.raw`^${UNIT} and \p{Sc}?$`, "iu");
/** In a sentence with one of these, "10 to 12" is a change, and 12 is a value of its own. */
const CHANGE =
  /\b(?:(?:increas|chang|updat|upgrad|rais|mov|improv|adjust|correct|bump|jump|climb|scal|assign|add)(?:e|es|s|ed|ing)?|rose|rises?|risen|grew|grows?|grown|went|gone|up|set)\b[^.!?\n]*$/i;

/** After one of these, "3 - 12" is a name and its value. */
const LABEL =
  /(?:#|\b(?:order|ticket|item|step|option|week|day|room|floor|site|store|warehouse) )$/i;
const YEAR = /^(?:19|20)\d\d$/;

function areJoined(text: string, first: Token, second: Token): boolean {
  const between = text.slice(first.end, second.start);
  if (first.kind === "code" || second.kind === "code") return between === "-";
  if (JOINED.test(between)) return true;
  const before = text.slice(Math.max(0, first.start - 80), first.start);
  // Without the unit of "5 kg to 10 kg".
  const [unit = ""] = /^ °?\p{L}+/u.exec(text.slice(second.end, second.end + 20)) ?? [];
  const link = between.startsWith(unit) ? between.slice(unit.length).trim() : "";
  const links = (form: RegExp): boolean => form.test(between) || form.test(` ${link} `);
  if (links(AND)) return /\bbetween \p{Sc}?$/iu.test(before);
  const isLabel = LABEL.test(before) || (YEAR.test(first.spelling) && !YEAR.test(second.spelling));
  if (isLabel && between.includes("-")) return false;
  return links(TO) && Number(first.value) < Number(second.value) && !CHANGE.test(before);
}

function widen(token: Token, { start, end }: Span): void {
  token.compound = {
    start: Math.min(token.compound.start, start),
    end: Math.max(token.compound.end, end),
  };
}

/** Sets each number's `compound`, and takes the `value` from those whose spelling matters. */
export function markCompounds(text: string, tokens: Token[]): void {
  const figures = tokens.filter(({ kind }) => kind !== "word");
  const byEnd = new Map(figures.map((token) => [token.end, token]));
  const endingIn = ({ start, end }: Span): Token[] =>
    Array.from({ length: end - start }, (_, offset) => byEnd.get(start + offset + 1) ?? []).flat();
  const ids = idsIn(text);
  for (const token of [...ids, ...spansOf(text, VERSION)].flatMap(endingIn))
    token.value = undefined;
  for (const span of [
    ...ids,
    ...spansOf(text, DATE).filter(({ written }) => !NOT_A_MONTH.test(written)),
    ...PHRASES.flatMap((form) => spansOf(text, form)),
    ...listMarkersIn(text),
  ])
    for (const token of endingIn(span)) widen(token, span);
  for (const [index, second] of figures.entries()) {
    const first = figures[index - 1];
    if (!first || !areJoined(text, first, second)) continue;
    // Each end of "9:30-10:00" is still a time.
    for (const token of [first, second].filter(({ kind }) => kind === "number"))
      widen(token, { start: first.start, end: second.end });
  }
}
