// The fields of a task in a tasks file. A check that every reply would pass, or none could, is refused.
import { z } from "zod";
import { isBlank } from "../grading/mentions.js";
import { matchesAnything } from "../grading/pattern.js";
import { messageOf } from "../util/errors.js";
import { tryParse } from "../util/json.js";

const text = z.preprocess(
  (value) => (typeof value === "boolean" ? String(value) : value),
  z
    .string('give some text, in quotes if it starts with a symbol, holds ": " or is "null"')
    .trim()
    .min(1, "give some text"),
);
const listOf = <T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> =>
  z.preprocess((value) => [value].flat(), z.array(item));

const expected = listOf(
  text.refine(
    (each) => !isBlank(each),
    'nothing is left of it once emphasis and spacing are forgiven. To look for such characters, use "pattern"',
  ),
).refine((list) => list.length > 0, "give some text");

function toPattern(source: string): RegExp {
  const [, body = source, flags = "i"] = /^\/(.+)\/([imsu]*)$/s.exec(source) ?? [];
  if (body.includes("\b"))
    throw new Error(String.raw`in double quotes, \b is a backspace. Write \\b`);
  if (/^\/.+\/(?:g[ims]*|ig)$/s.test(source))
    throw new Error(String.raw`leave out the flag "g". If the text starts with a slash, write \/`);
  const pattern = new RegExp(body, flags);
  if (matchesAnything(pattern))
    throw new Error(`${source} matches every reply. Make it require some text, or leave it out`);
  return pattern;
}

const pattern = text.transform((source, context) => {
  try {
    return toPattern(source);
  } catch (error) {
    context.addIssue(messageOf(error));
    return z.NEVER;
  }
});

const GIVE_A_TOOL = "give a tool's name, or JSON. To allow no calls, write []";

const call = z.preprocess(
  (value) => (typeof value === "string" ? { tool: value } : value),
  z.strictObject(
    {
      tool: z
        .string(GIVE_A_TOOL)
        .trim()
        .regex(/^[^\s{}[\]"]+$/, GIVE_A_TOOL),
      input: z.record(z.string(), z.unknown(), 'give "input" some arguments by name').optional(),
    },
    { error: ({ code }) => (code === "invalid_type" ? GIVE_A_TOOL : undefined) },
  ),
);

/** In one cell: names with commas or spaces between them, or JSON. */
const calls = z.preprocess(
  (value) =>
    typeof value === "string" ? (tryParse(value) ?? value.match(/[^\s,;]+/g) ?? "") : value,
  listOf(call),
);

export const taskSchema = z.object({
  id: text.optional(),
  prompt: text,
  expected: expected.optional(),
  pattern: pattern.optional(),
  calls: calls.optional(),
  note: z.unknown().optional(),
});
