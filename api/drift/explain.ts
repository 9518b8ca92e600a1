// Gives the search for causes its samples: each side's requests, with some changes to the definitions undone.
import { type Change, definitionChanges, withUndone } from "../../rig/drift/changes.js";
import { explainDrift, type Sampler } from "../../rig/drift/explain.js";
import {
  actionCount,
  type DriftComparison,
  samplesOf,
  trialName,
} from "../../rig/drift/results.js";
import { actionIn, answeredAt, type StepSampler } from "../../rig/drift/sampler.js";
import type { Question } from "../../rig/drift/side.js";
import type { DriftBatch } from "../../rig/drift/store.js";
import { concealer, concealIn } from "../../rig/secrets/conceal.js";
import { groupBy } from "../../rig/util/collections.js";
import type { Prepared } from "./prepare.js";

const placeOf = ({ tool, pointer, kind }: Change): string => JSON.stringify([tool, pointer, kind]);

/** Runs that were recorded at different times need not have had the same definitions. */
export function changesOf({ questions }: Prepared, side: number): Change[] {
  const all = questions.flatMap(({ 0: before, [side]: after }) =>
    before && after ? definitionChanges(before.request.tools, after.request.tools) : [],
  );
  return groupBy(all, placeOf).map(([first]) => first);
}

function undoing(undone: Change[], { request: old }: Question, { request }: Question): Question {
  const places = new Set(undone.map(placeOf));
  const here = definitionChanges(old.tools, request.tools).filter((each) =>
    places.has(placeOf(each)),
  );
  return {
    request: { ...request, tools: withUndone(old.tools, request.tools, here) },
    same: false,
    mixed: here.length > 0,
  };
}

/** Stores what it finds. Samples that an earlier command stored are used again. */
export async function explainSide(
  side: number,
  result: DriftComparison,
  { batch, prepared, sampler }: { batch: DriftBatch; prepared: Prepared; sampler: StepSampler },
): Promise<void> {
  const steps = samplesOf(batch, side);
  const after = actionCount(steps);
  let refusal: string | undefined;
  const sample: Sampler = async ({ number, side: asked, undone, samples, steps: indexes }) => {
    const work = indexes.map((step) => {
      const [old, now] = [0, side].map((each) => prepared.questions[step]?.[each]) as [
        Question,
        Question,
      ];
      const place = { step, side, trial: trialName(after, number) };
      return { place, question: asked === "before" ? old : undoing(undone, old, now) };
    });
    await sampler.fill(
      work.map((each) => [each]),
      samples,
    );
    refusal ??= work.flatMap(({ place }) => batch.at(place)).find(({ final }) => final)?.error;
    return work.map(({ place }) => answeredAt(batch, place).slice(0, samples).map(actionIn));
  };
  const changes = changesOf(prepared, side);
  const found = await explainDrift({ steps, result, changes, sample, seed: batch.plan.seed });
  const { causes, alternatives } = found;
  const explanation = {
    ...found,
    ...(found.outcome === "unconfirmed" && { refusal }),
    ...concealIn({ causes, alternatives }, concealer(prepared.secrets)),
  };
  batch.add({ type: "explanation", batch: batch.plan.batch, side, after, explanation });
}
