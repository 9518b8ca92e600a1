import type { Device } from "../devices.js";
import type { Steps } from "../tool-calls.js";

export type AnswerType = "id" | "number" | "site" | "pair";

/** What differs between two tasks of one kind: the words that fill the template's slots. */
export type Slots = Record<string, string>;

export interface Key {
  expected: string;
  /** The answer of a tempting but wrong method, where that differs from the right one. */
  shortcut?: string;
}

/** One kind of task. `key` reads the data; `solve` has only the tools. */
export interface Question<S extends Slots = Slots> {
  name: string;
  /** 1: one call. 2: two or three dependent calls. 3: rates. */
  level: 1 | 2 | 3;
  template: string;
  answerType: AnswerType;
  variants(fleet: Device[]): S[];
  /** Undefined where the data gives no single answer. Such a variant is never asked. */
  key(fleet: Device[], slots: S): Key | undefined;
  solve(slots: S): Steps<string | number | undefined>;
}

const FORMS: Record<AnswerType, string> = {
  id: "<id>",
  number: "<number>",
  site: "<site>",
  pair: "<id> vs <id>",
};

const fullTemplate = ({ template, answerType }: Question): string =>
  `${template} End your reply with a line of the form FINAL: ${FORMS[answerType]}`;

export function writePrompt(question: Question, slots: Slots): string {
  return fullTemplate(question).replace(/\{(\w+)\}/g, (_, name) => slots[name] ?? "");
}

/** The inverse of `writePrompt`. The solver reads the prompt, as a model does, and not the task. */
export function readPrompt(question: Question, prompt: string): Slots | undefined {
  const pattern = fullTemplate(question)
    .replace(/[.?()]/g, "\\$&")
    .replace(/\{(\w+)\}/g, "(?<$1>[\\w -]+)");
  const match = new RegExp(`^${pattern}$`).exec(prompt);
  return match ? { ...match.groups } : undefined;
}

export function keyOf(value: string | number | undefined): Key | undefined {
  return value === undefined ? undefined : { expected: String(value) };
}
