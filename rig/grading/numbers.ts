// How a number is written, and what it is worth.

/** Letters of the scripts that put spaces between words. */
export const LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Inherited}]`;
export const ALPHANUMERIC = String.raw`(?:${LETTER}|\d)`;

/** After an id, or in a list with no spaces, a comma or a space parts two numbers. */
const FREE = String.raw`(?<!\d,|#|${LETTER}\d{0,9}[-_])`;
const LEAD = String.raw`[1-9]\d{0,2}`;

/** Each way to write digits with separators, and its decimal mark. The first that fits is taken. */
const SEPARATED: [form: string, decimalMark: string][] = [
  [String.raw`${LEAD}(?:,\d{3})+(?:\.\d+)?`, "."],
  [String.raw`[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?`, "."],
  [String.raw`${LEAD}(?:['_]\d{3})+(?:\.\d+)?`, "."],
  [String.raw`${LEAD}(?:[ .]\d{3})+,\d+`, ","],
  [String.raw`(?<!\d |\/)${LEAD}(?: \d{3})+(?:\.\d+)?(?! \d)`, "."],
  [String.raw`${LEAD}(?:\.\d{3}){2,}`, ","],
  [String.raw`(?:0|[1-9]\d*),\d+`, ","],
];

const DIGITS = [
  ...SEPARATED.map(([form, mark]) => ({ form: String.raw`${FREE}${form}(?![.,]?\d)`, mark })),
  { form: String.raw`\d+(?:\.\d+)?(?!\.?\d)|(?<!${ALPHANUMERIC}|[.)])\.\d+`, mark: "." },
].map(({ form, mark }) => ({ form: new RegExp(form, "uy"), mark }));

const SIGN = new RegExp(
  String.raw`(?<!${ALPHANUMERIC}|[-+%)\]\p{sc=Hebrew}]|\+\/)[-+](?=\.?\d)|(?<!\d |or )(?:[Mm]inus|[Nn]egative) (?=\.?\d)`,
  "uy",
);
const EXPONENT = new RegExp(String.raw`(?:e| ?[×x] ?10\^)([-+]?\d{1,3})(?!${ALPHANUMERIC})`, "iuy");

/** A letter that starts a word, as in "$10 T-shirt", is none. */
const multiplier = (form: string, flags = "i"): RegExp =>
  new RegExp(`(?! ${LETTER}[-&]${LETTER})(?:${form})(?!${ALPHANUMERIC})`, `${flags}uy`);

/** Each with its power of ten. 12m is metres or minutes, 12 K is kelvins and 12 B is bytes, unless it is money. */
const MULTIPLIERS: { form: RegExp; power: number; ofMoney?: boolean }[] = [
  { form: multiplier("[ -]?hundred"), power: 2 },
  {
    form: multiplier(String.raw`k|[ -]?thousand| (?:grand|tausend|mil|mille|тыс\p{L}*)`),
    power: 3,
  },
  { form: multiplier(" k", ""), power: 3 },
  { form: multiplier(" k"), power: 3, ofMoney: true },
  { form: multiplier(" ?lakhs?"), power: 5 },
  {
    form: multiplier(
      String.raw`[ -]?(?:mil[lh]?i?[oóõã](?:n|nes|ns|nen|n[ei]|es|o)|mln|mn|mio|млн|миллион\p{L}*)`,
    ),
    power: 6,
  },
  { form: multiplier(" ?MM?", ""), power: 6 },
  { form: multiplier(" ?mm?"), power: 6, ofMoney: true },
  { form: multiplier(" ?crores?"), power: 7 },
  {
    form: multiplier(String.raw`b|[ -]?(?:billions?|bn|mill?iard\p{L}*|mrd|млрд|миллиард\p{L}*)`),
    power: 9,
  },
  { form: multiplier(" b"), power: 9, ofMoney: true },
  { form: multiplier("[ -]?(?:trillions?|tn)"), power: 12 },
  { form: multiplier("T", ""), power: 12 },
  { form: multiplier(" ?t"), power: 12, ofMoney: true },
  { form: / ?[百백]/y, power: 2 },
  { form: / ?(?:千(?![克米瓦])|천)/y, power: 3 },
  { form: / ?[万萬만]/y, power: 4 },
  { form: / ?[億亿억]/y, power: 8 },
];

export function matchAt(form: RegExp, text: string, at: number): RegExpExecArray | null {
  form.lastIndex = at;
  return form.exec(text);
}

/** Digits and a power of ten, as text, so that no long number is rounded. */
function exactly(negative: boolean, digits: string, power: number): string {
  const first = digits.search(/[1-9]/);
  if (first < 0) return "0";
  let end = digits.length;
  while (digits[end - 1] === "0") end -= 1;
  return `${negative ? "-" : ""}${digits.slice(first, end)}e${power + digits.length - end}`;
}

/** The number that starts here. Its `value` is the same text however the number is written. */
export function numberAt(text: string, start: number): { value: string; end: number } | undefined {
  const sign = matchAt(SIGN, text, start)?.[0] ?? "";
  let end = start + sign.length;
  if (!/[\d.]/.test(text[end] ?? "")) return undefined;
  const take = (form: RegExp): RegExpExecArray | null => {
    const match = matchAt(form, text, end);
    end += match?.[0].length ?? 0;
    return match;
  };
  const mark = DIGITS.find(({ form }) => take(form))?.mark;
  if (!mark) return undefined;
  const [integer = "", fraction = ""] = text.slice(start + sign.length, end).split(mark);
  let power = Number(take(EXPONENT)?.[1] ?? 0) - fraction.length;
  const isMoney = /\p{Sc} ?$/u.test(text.slice(Math.max(0, start - 2), start));
  const nextMultiplier = () =>
    MULTIPLIERS.find(({ form, ofMoney }) => (isMoney || !ofMoney) && take(form));
  for (let each = nextMultiplier(); each; each = nextMultiplier()) power += each.power;
  const digits = `${integer}${fraction}`.replace(/\D/g, "");
  return { value: exactly(sign !== "" && sign !== "+", digits, power), end };
}

export const sameNumber = (a: string, b: string): boolean =>
  numberAt(a, 0)?.value === numberAt(b, 0)?.value;
