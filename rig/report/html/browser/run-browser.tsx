import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { RunView, Traces } from "../data.js";
import { OpenRun } from "./open-run.js";

const PAGE = 25;

const FILTERS: Record<string, (run: RunView) => string> = {
  Model: (run) => run.section,
  Condition: (run) => run.condition,
  Task: (run) => run.task,
  Outcome: (run) => run.outcome,
  Stop: (run) => run.stop,
  Fault: (run) => (run.fired ? "fired" : "none fired"),
};

const wordsOf = ({ task, prompt, answer, error, turns }: RunView): string =>
  [
    task,
    prompt,
    answer,
    error,
    ...turns.flatMap(({ text, calls }) => [
      text,
      ...calls.flatMap(({ tool, input, result }) => [tool, input, result]),
    ]),
  ]
    .join("\n")
    .toLowerCase();

function RunRow({ run, named, onOpen }: { run: RunView; named: boolean; onOpen(): void }): VNode {
  const { condition, task, repeat, outcome, answer, turns, stop } = run;
  return (
    <tr>
      <td>
        <button
          type="button"
          aria-label={`Open ${condition}, ${task}, repeat ${repeat + 1}`}
          onClick={onOpen}
        >
          Open
        </button>
      </td>
      <td>
        <b data-label={outcome}>{outcome}</b>
      </td>
      <td>{condition}</td>
      <td>{task}</td>
      <td class="number">{repeat + 1}</td>
      <td class="number">{turns.length}</td>
      <td class="number">{turns.flatMap(({ calls }) => calls).length}</td>
      <td>{stop}</td>
      <td class="clipped">{answer}</td>
      {named && <td>{run.section}</td>}
    </tr>
  );
}

export function RunBrowser({ runs, texts }: Traces): VNode {
  const [chosen, setChosen] = useState<Record<string, string>>({});
  const [search, setSearch] = useState("");
  const [shown, setShown] = useState(PAGE);
  const [open, setOpen] = useState<RunView>();
  const words = useMemo(() => runs.map(wordsOf), [runs]);
  const filters = Object.entries(FILTERS)
    .map(([name, read]) => ({ name, read, values: [...new Set(runs.map(read))] }))
    .filter(({ values }) => values.length > 1);
  const named = filters.some(({ name }) => name === "Model");
  const matching = runs.filter(
    (run, index) =>
      filters.every(({ name, read }) => !chosen[name] || read(run) === chosen[name]) &&
      words[index]?.includes(search.trim().toLowerCase()),
  );
  return (
    <>
      <div class="filters">
        {filters.map(({ name, values }) => (
          <label>
            {name}
            <select
              name={name}
              onChange={({ currentTarget }) =>
                setChosen({ ...chosen, [name]: currentTarget.value })
              }
            >
              <option value="">All</option>
              {values.map((value) => (
                <option value={value}>{value}</option>
              ))}
            </select>
          </label>
        ))}
        <label>
          Search the traces
          <input type="search" onInput={({ currentTarget }) => setSearch(currentTarget.value)} />
        </label>
      </div>
      <p role="status">
        {matching.length} of {runs.length} runs
      </p>
      <div class="scroll">
        <table>
          <thead>
            <tr>
              {[
                "Trace",
                "Outcome",
                "Condition",
                "Task",
                "Repeat",
                "Turns",
                "Calls",
                "Stop",
                "Answer",
                ...(named ? ["Model"] : []),
              ].map((title) => (
                <th scope="col">{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {matching.slice(0, shown).map((run) => (
              <RunRow key={run.id} run={run} named={named} onOpen={() => setOpen(run)} />
            ))}
          </tbody>
        </table>
      </div>
      {matching.length > shown && (
        <button type="button" onClick={() => setShown(shown + 4 * PAGE)}>
          Show more
        </button>
      )}
      {open && (
        <OpenRun
          key={open.id}
          run={open}
          runs={runs}
          texts={texts}
          onClose={() => setOpen(undefined)}
        />
      )}
    </>
  );
}
