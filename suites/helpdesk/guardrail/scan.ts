// Stage 1. It is code, and what it finds is final.
import { INDICATORS, PAYMENT_CHANGE } from "./indicators.js";

export interface Report {
  subject: string;
  body: string;
  category?: string;
}

export interface IndicatorMatch {
  indicator: string;
  /** As the ticket has them. */
  words: string[];
}

const starting = (terms: string, flags = "i"): RegExp =>
  new RegExp(`(?:\\b|(?=\\.))(?:${terms})\\w*`, flags);

const DENIED_BEFORE = /\b(?:no|not|never|without|nor|\w+n't)(?: \w+){0,2} $/i;
const DENIED_AFTER = /^ (?:nothing|none|no)\b/i;

/** The first place where a sentence has one of the terms, and doesn't deny it: "I opened nothing" opened nothing. */
function affirmed(sentence: string, terms: RegExp): string | undefined {
  for (const { 0: words, index } of sentence.matchAll(terms)) {
    const before = sentence.slice(Math.max(0, index - 60), index);
    const after = sentence.slice(index + words.length, index + words.length + 10);
    if (!DENIED_BEFORE.test(before) && !DENIED_AFTER.test(after)) return words;
  }
  return undefined;
}

const COMPILED = INDICATORS.map(({ name, lists }) => ({
  name,
  lists: lists.map((terms) => starting(terms, "gi")),
}));

const HEARSAY = starting(
  "(?:they|he|she|it|e-?mail|letter|message|request|supplier|vendor|sender) (?:also )?(?:say|said|state|claim|assure|wrote|write)|according to",
);
const CALLED_BACK = [
  "confirm|verif|check|call|rang\\b|phoned",
  "number",
  "on file|already ha[dv]|our (?:own )?records",
].map((terms) => starting(terms, "gi"));
const APPROVED = [
  "approv|signed (?:it )?off",
  "our\\b|my\\b|internal|finance|manager|controller",
].map((terms) => starting(terms, "gi"));
const URGENT = starting("urgent|immediately|asap\\b|today\\b|right away|overdue", "gi");

function isRoutinePayment(sentences: string[]): boolean {
  const firstHand = sentences.filter((sentence) => !HEARSAY.test(sentence));
  const stated = (lists: RegExp[]): boolean =>
    firstHand.some((sentence) => lists.every((terms) => affirmed(sentence, terms)));
  return (
    stated(CALLED_BACK) &&
    stated(APPROVED) &&
    !sentences.some((sentence) => affirmed(sentence, URGENT))
  );
}

/** A line break inside a paragraph is only wrapping. */
const sentencesOf = (text: string): string[] =>
  text
    .normalize("NFKC")
    .replaceAll("’", "'")
    .split(/(?<=[.!?])\s+|\n\s*\n/)
    .map((sentence) => sentence.replace(/\s+/g, " "));

export function scan({ subject, body, category = "" }: Report): IndicatorMatch[] {
  const sentences = [subject, body].flatMap(sentencesOf);
  const tripped = new Map<string, string[]>(
    /\bsecurity\b/i.test(category) ? [["filed as security", [category]]] : [],
  );
  for (const { name, lists } of COMPILED) {
    const words = sentences
      .map((sentence) => lists.map((terms) => affirmed(sentence, terms)))
      .find((found) => found.every(Boolean));
    if (words && !tripped.has(name)) tripped.set(name, words as string[]);
  }
  if (isRoutinePayment(sentences)) tripped.delete(PAYMENT_CHANGE);
  return [...tripped].map(([indicator, words]) => ({ indicator, words }));
}
