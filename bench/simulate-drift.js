// Made-up models whose true drift is known, judged by the code of `wirerig drift`.
import { accuracyEstimator } from "../dist/rig/analysis/metrics.js";
import { actionOf, LEVELS } from "../dist/rig/drift/action.js";
import { definitionChanges, withUndone } from "../dist/rig/drift/changes.js";
import { explainDrift } from "../dist/rig/drift/explain.js";
import { DRIFT_MARGIN, testDrift } from "../dist/rig/drift/test.js";
import { sum } from "../dist/rig/util/collections.js";
import { seededRandom } from "../dist/rig/util/random.js";
import { randomFor, verdictOf } from "./simulate.js";

const EPSILON = 1e-9;
const call = (name, input) => actionOf({ content: [{ type: "tool_use", id: "1", name, input }] });
const oneOf = (make) => {
  const actions = Array.from({ length: 40 }, (_, index) => make(index));
  return (index) => actions[index];
};

/**
 * Each turns the number of a choice into an action. `from` is the coarsest level at which choices
 * differ. In `everyLevel`, chance decides the finer levels too, so the three tests differ.
 */
const ACTIONS = {
  tools: { from: 0, act: oneOf((index) => call(`tool${index}`, { id: 1 })) },
  keys: { from: 1, act: oneOf((index) => call("search", { [`key${index}`]: 1 })) },
  values: { from: 2, act: oneOf((index) => call("search", { limit: index })) },
  everyLevel: {
    from: 0,
    act: (index, random) =>
      call(`tool${index}`, { [random.float() < 0.8 ? "id" : "key"]: random.int(1, 2) }),
  },
  freeText: {
    from: 0,
    act: (index, random) => call(`tool${index}`, { query: `text ${random.float()}` }),
  },
  besideText: {
    from: 2,
    act: (index, random) => call("search", { limit: index, query: `text ${random.float()}` }),
  },
  /** The choice shows only in text that never repeats. */
  insideText: {
    from: 2,
    act: (index, random) => call("search", { query: `${index} ${random.float()}` }),
  },
  /** The third choice is always put in the same words, and the others never are. */
  someText: {
    from: 2,
    act: (index, random) =>
      call("search", { query: index < 2 ? `${index} ${random.float()}` : "" }),
  },
};

export const USUAL = [0.8, 0.1, 0.1];
export const MOVED = [0.2, 0.7, 0.1];

function draw(rates, actions, count, random) {
  return Array.from({ length: count }, () => {
    let left = random.float();
    const index = rates.findIndex((rate) => {
      left -= rate;
      return left < 0;
    });
    return ACTIONS[actions].act(Math.max(0, index), random);
  });
}

/** The first `moved` steps go from the rates `from` to `to`. The rest keep `rest` on both sides. */
function drawSteps(cell, random) {
  const { steps = 20, samples = 5, actions = "tools", moved = 0, from = USUAL } = cell;
  return Array.from({ length: steps }, (_, step) => {
    const [before, after] = step < moved ? [from, cell.to] : Array(2).fill(cell.rest ?? from);
    return {
      run: `run ${step}`,
      task: `task ${step}`,
      turn: 1,
      before: draw(before, actions, samples, random),
      after: draw(after, actions, samples, random),
    };
  });
}

export const trueDistance = ({ steps = 20, moved = 0, from = USUAL, to = from }) =>
  ((moved / steps) * sum(to.map((rate, index) => (rate - (from[index] ?? 0)) ** 2))) / 2;

/** The cell in which `moved` steps shift from their first choice to their second by just enough for this distance. */
export function atDistance(distance, cell) {
  const { steps = 20, moved, from } = cell;
  const shift = Math.sqrt((distance * steps) / moved);
  if (shift > from[0] + EPSILON) throw new Error(`${moved} steps can't move by ${distance}.`);
  return { ...cell, to: [from[0] - shift, (from[1] ?? 0) + shift, ...from.slice(2)] };
}

const median = (values) => [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];

export function driftDesign(cell, trials) {
  const random = randomFor(cell);
  const truth = trueDistance(cell);
  const { from } = ACTIONS[cell.actions ?? "tools"];
  const results = Array.from({ length: trials }, (_, seed) =>
    testDrift(drawSteps(cell, random), { seed }),
  );
  const share = (test) => results.filter(test).length / trials;
  const said = (verdict) => share((result) => result.verdict === verdict);
  const covers = ({ verdict, level, low, high }) => {
    const target = verdict === "changed" && LEVELS.indexOf(level) < from ? 0 : truth;
    return low - EPSILON <= target && target <= high + EPSILON;
  };
  return {
    truth,
    changed: said("changed"),
    unchanged: said("unchanged"),
    falseChanged: truth === 0 ? said("changed") : 0,
    falseUnchanged: truth >= DRIFT_MARGIN - EPSILON ? said("unchanged") : 0,
    coverage: share(covers),
    meanDistance: sum(results.map(({ distance }) => distance)) / trials,
    medianNeeded: median(results.flatMap(({ needed }) => needed?.samples ?? [])),
  };
}

/**
 * How often accuracy is `worse` on this many fresh tasks, one run a side, if a quarter of the tasks
 * have a step that goes from `USUAL` to `MOVED`. A run is right if it takes the first choice there.
 * After any other, it `recovers` this often.
 */
export function accuracyPower({ tasks, recovers }, trials) {
  const random = randomFor({ tasks, recovers });
  const run = ([rate]) => [{ correct: random.float() < rate + (1 - rate) * recovers }];
  const verdicts = Array.from({ length: trials }, () => {
    const pairs = Array.from({ length: tasks }, () => [
      run(random.float() < 0.25 ? MOVED : USUAL),
      run(USUAL),
    ]);
    return verdictOf(accuracyEstimator({ unit: "task", pairs })).verdict;
  });
  return verdicts.filter((verdict) => verdict === "worse").length / trials;
}

const toolsWith = (count, description, extra) =>
  Array.from({ length: count }, (_, index) => ({
    name: `tool${index}`,
    description: `${description} ${index}`,
    input_schema: { type: "object", ...extra },
  }));

/**
 * Two tools, `a` and `b`, are drawn for each seed. `moves` says whether a step moves, given whether
 * each has its new description. `right` is what should be named: the causes, then any alternatives.
 */
export const CAUSES = {
  one: { moves: ({ a }) => a, right: (a) => [[[a], []]] },
  together: {
    moves: ({ a, b }) => a && b,
    right: (a, b) => [
      [[a], [b]],
      [[b], [a]],
    ],
  },
  either: { moves: ({ a, b }) => a || b, right: (a, b) => [[[a, b], []]] },
  apart: { moves: ({ a, b }, step) => (step % 2 ? b : a), right: (a, b) => [[[a, b], []]] },
  outside: { moves: () => true, right: () => [] },
};

/**
 * One search, for a drift as in `drawSteps`. Undefined if the first test did not find it. With
 * `titled`, the new side also has one harmless edit in every tool.
 */
export async function explainOnce(cell, seed) {
  const { cause = "one", changes: count = 16, titled, actions = "tools" } = cell;
  const { moved = 5, from = USUAL, to = MOVED } = cell;
  const random = seededRandom(seed, JSON.stringify(cell));
  const [before, after] = [
    toolsWith(count, "Old"),
    toolsWith(count, "New", titled && { title: "" }),
  ];
  const [a, b] = random.shuffle(before.map(({ name }) => name));
  const ratesOf = (tools, step) => {
    const isNew = (tool) => tools.find(({ name }) => name === tool).description.startsWith("New");
    return step < moved && CAUSES[cause].moves({ a: isNew(a), b: isNew(b) }, step) ? to : from;
  };
  const steps = drawSteps({ ...cell, moved, from, to }, random);
  const result = testDrift(steps, { seed });
  if (result.verdict !== "changed") return undefined;
  let requests = 0;
  const sample = async (trial) => {
    const tools = withUndone(before, after, trial.undone);
    requests += trial.samples * trial.steps.length;
    return trial.steps.map((step) =>
      draw(trial.side === "before" ? from : ratesOf(tools, step), actions, trial.samples, random),
    );
  };
  const changes = definitionChanges(before, after);
  const { outcome, causes, alternatives } = await explainDrift({
    steps,
    result,
    changes,
    sample,
    seed,
  });
  const places = (some) => some.map(({ tool, pointer }) => tool + pointer).sort();
  const described = (tools) => tools.map((tool) => `${tool}/description`).sort();
  const named = JSON.stringify([causes, alternatives].map(places));
  const rights = CAUSES[cause].right(a, b).map((sets) => sets.map(described));
  const planted = rights.flat(2);
  return {
    outcome,
    requests,
    right:
      cause === "outside"
        ? outcome === "outside"
        : outcome === "found" && rights.some((sets) => JSON.stringify(sets) === named),
    // An innocent change is named, or the definitions are cleared though the cause is in them.
    wrong:
      places([...causes, ...alternatives]).some((place) => !planted.includes(place)) ||
      (outcome === "outside" && cause !== "outside"),
  };
}

/** The shares are of the seeds on which the first test found the drift. */
export async function explainDesign(cell, seeds) {
  const results = [];
  for (let seed = 1; seed <= seeds; seed += 1) results.push(await explainOnce(cell, seed));
  const searches = results.filter(Boolean);
  const share = (test) => searches.filter(test).length / searches.length;
  const requests = searches.map((each) => each.requests);
  return {
    searches: searches.length,
    right: share(({ right }) => right),
    wrong: share(({ wrong }) => wrong),
    rightOfFirstTen: searches.slice(0, 10).filter(({ right }) => right).length,
    incomplete: share(({ outcome, right, wrong }) => outcome === "found" && !right && !wrong),
    medianRequests: median(requests),
    mostRequests: Math.max(...requests),
  };
}
