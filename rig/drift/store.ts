// The file of samples. Commands only append to it, a line for each reply as it comes.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { replySchema } from "../core/model.js";
import { appendLine } from "../records/append.js";
import type { Warn } from "../records/read.js";
import { compact, distinct, groupBy } from "../util/collections.js";
import { InputError } from "../util/errors.js";
import { checkFormat, parseInput, readText } from "../util/files.js";
import { asJson, tryParse } from "../util/json.js";
import { WriteError } from "../util/write-error.js";
import type { Explanation } from "./explain.js";

export const DRIFT_FORMAT = 1;

const count = z.int().nonnegative();

const stepSideSchema = z.object({
  /** It would send what the baseline sends, and is not asked. */
  same: z.boolean().optional(),
  /** Why this side has no such step. */
  missing: z.string().optional(),
  /** Of what it sends: its tools' names, and their definitions and the whole request where nothing in those is unstable. */
  hashes: z
    .object({
      tools: z.string(),
      definitions: z.string().optional(),
      request: z.string().optional(),
    })
    .optional(),
});

const planSchema = z.object({
  type: z.literal("plan"),
  format: z.literal(DRIFT_FORMAT),
  batch: z.string(),
  /** A hash of what is to be asked, which a resumed command shares. */
  id: z.string(),
  startedAt: z.string(),
  model: z.string(),
  effort: z.string().nullable(),
  samples: count,
  seed: z.int(),
  margin: z.number(),
  /** The baseline, and then each condition that is held against it. */
  sides: z.array(z.string()),
  /** The sides are agents, whose requests are never edited. */
  agents: z.boolean().optional(),
  /** Conditions whose actions can't be compared with the baseline's. */
  skipped: z.array(z.object({ condition: z.string(), reason: z.string() })),
  /** What limits the comparison. */
  notes: z.array(z.string()),
  steps: z.array(
    z.object({
      run: z.string(),
      task: z.string(),
      turn: count,
      prompt: z.string(),
      sides: z.array(stepSideSchema),
    }),
  ),
});
export type DriftPlan = z.infer<typeof planSchema>;

const sampleSchema = z
  .object({
    type: z.literal("sample"),
    /** A line that was copied counts once. */
    id: z.string().optional(),
    batch: z.string(),
    /** Indexes into the plan's steps, and into its sides. */
    step: count,
    side: count,
    /** Only in a search for causes. */
    trial: z.string().optional(),
    /** Of its content, only the calls. */
    reply: replySchema
      .pick({ stop: true, model: true, usage: true })
      .extend({
        content: z.array(z.looseObject({ type: z.literal("tool_use"), name: z.string() })),
      })
      .optional(),
    costUsd: z.number().nonnegative().nullable(),
    /** Why it is no action. */
    error: z.string().optional(),
    /** Asking again would fail the same way. */
    final: z.boolean().optional(),
  })
  .refine(({ reply, error }) => reply || error !== undefined, "It needs a reply or an error.");
export type Sample = z.infer<typeof sampleSchema>;
export type Place = Pick<Sample, "step" | "side" | "trial">;

const explainedSchema = z.object({
  type: z.literal("explanation"),
  batch: z.string(),
  side: count,
  /** How many actions the first test had. With more, it is another test. */
  after: count,
  explanation: z.looseObject({
    outcome: z.string(),
    causes: z.array(z.unknown()),
    alternatives: z.array(z.unknown()),
  }) as z.ZodType as z.ZodType<Explanation>,
});
type Explained = z.infer<typeof explainedSchema>;

const entrySchema = z.discriminatedUnion("type", [planSchema, sampleSchema, explainedSchema]);
type Entry = z.infer<typeof entrySchema>;

const keyOf = ({ step, side, trial = "" }: Place): string => `${step} ${side} ${trial}`;

/** One plan, and all that has been asked for it. */
export class DriftBatch {
  readonly samples: Sample[] = [];
  readonly explanations: Explained[] = [];
  private readonly byPlace = new Map<string, Sample[]>();

  /** With no file, it is kept in memory alone. */
  constructor(
    public plan: DriftPlan,
    private readonly file?: string,
  ) {}

  at(place: Place): Sample[] {
    return this.byPlace.get(keyOf(place)) ?? [];
  }

  /** Stores the entry, which must hold no secret. */
  add(entry: Entry): void {
    try {
      if (this.file) appendLine(this.file, JSON.stringify(entry));
    } catch (error) {
      throw new WriteError(String(this.file), error, "move the folder. Then go on with --resume");
    }
    this.apply(asJson(entry));
  }

  apply(entry: Entry): void {
    if (entry.type === "plan") this.plan = entry;
    else if (entry.type === "explanation") this.explanations.push(entry);
    else if (entry.id === undefined || !this.at(entry).some(({ id }) => id === entry.id)) {
      this.samples.push(entry);
      this.byPlace.set(keyOf(entry), [...this.at(entry), entry]);
    }
  }
}

/** The start of an entry, or the zeros that a power cut leaves. */
const looksTorn = (text: string): boolean =>
  text === "{" || text.startsWith('{"') || text.startsWith("\0\0");

/** Adds to `batches`. A torn line is skipped aloud. */
async function readFile(file: string, batches: Map<string, DriftBatch>, warn: Warn): Promise<void> {
  const lines = existsSync(file) ? (await readText(file)).split(/\r\n?|\n/) : [];
  for (const [index, line] of lines.entries()) {
    const [text, where] = [line.trim(), `${file}, line ${index + 1},`];
    if (text === "") continue;
    const value = tryParse(text);
    if (value === undefined && looksTorn(text)) {
      warn(`${where} is torn or damaged, and was skipped.`);
      continue;
    }
    if (value === undefined)
      throw new InputError(
        `${where} is not JSON. The file is UTF-8, with one whole entry on each line: mend or remove that line, or save the file again as UTF-8.`,
      );
    checkFormat(value, DRIFT_FORMAT, where);
    const entry = parseInput(entrySchema, value, `${where} is not from wirerig drift`);
    if (entry.type === "plan" && !batches.has(entry.batch))
      batches.set(entry.batch, new DriftBatch(entry, file));
    const batch = batches.get(entry.batch);
    if (!batch) throw new InputError(`${where} has no plan before it. Restore the file's start.`);
    batch.apply(entry);
  }
}

type StepSide = z.infer<typeof stepSideSchema>;

/** A part that is unstable on either side has no hash, and so is not known to differ. */
export const differIn = (part: "definitions" | "request", a?: StepSide, b?: StepSide): boolean =>
  distinct(compact([a?.hashes?.[part], b?.hashes?.[part]])).length > 1;

/** The first side that would no longer send what it sent. Samples of two different requests must never be pooled. */
export function changedSide(
  then: DriftPlan,
  now: Pick<DriftPlan, "steps" | "sides">,
): string | undefined {
  const hasChanged = (side: number): boolean =>
    then.sides[side] !== now.sides[side] ||
    then.steps.some(({ sides }, step) => {
      const [a = {}, b = {}] = [sides[side], now.steps[step]?.sides[side]];
      const isOther = a.same !== b.same || a.hashes?.tools !== b.hashes?.tools;
      return isOther || differIn("definitions", a, b) || differIn("request", a, b);
    });
  const names = then.sides.length < now.sides.length ? now.sides : then.sides;
  return names.find((_, side) => hasChanged(side));
}

/** The latest batch of each plan, unless that merely began the one before it again, and got no reply. */
function latestOf(batches: DriftBatch[]): DriftBatch[] {
  const isAnswered = ({ samples }: DriftBatch): boolean => samples.some(({ reply }) => reply);
  return groupBy(batches, ({ plan }) => plan.id).map((alike) =>
    alike.reduce((kept, later) =>
      isAnswered(kept) && !isAnswered(later) && changedSide(kept.plan, later.plan) === undefined
        ? kept
        : later,
    ),
  );
}

/** One batch of each plan. A file that doesn't exist has none. */
export async function readDrift(files: string[], warn: Warn): Promise<DriftBatch[]> {
  const batches = new Map<string, DriftBatch>();
  for (const [file] of groupBy(files, (each) => resolve(each))) await readFile(file, batches, warn);
  return latestOf([...batches.values()]);
}
