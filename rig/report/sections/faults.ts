import type { FaultResponseRates } from "../../analysis/fault-responses.js";
import type { Group } from "../../analysis/group.js";
import { faultsOf, labelOf } from "../../analysis/labels.js";
import { type Condition, serverOf, titleOf } from "../../core/condition.js";
import { groupBy } from "../../util/collections.js";
import {
  type Column,
  decimal,
  heading,
  NONE,
  note,
  type Part,
  table,
  withInterval,
} from "../document.js";

const pathOf = (condition: Condition): string =>
  titleOf({ ...condition, name: plainNameOf(condition) });

function plainNameOf(condition: Condition): string {
  const { path } = condition;
  if (path.kind !== "builtin") return path.kind === "direct" ? "direct" : serverOf(condition);
  return path.http ? "mcp-http" : path.server === "mcp" ? "mcp" : `mcp-${path.server}`;
}

/** Each recovery is a column. Two of one kind are told apart by their settings. */
function recoveryColumns(groups: Group[]): Column<Group[]>[] {
  const byRecovery = groupBy(groups, (group) => group.resolvedCondition.recovery);
  const recoveries = byRecovery.map(([group]) => group.resolvedCondition.recovery);
  const order = ["none", "explain", "retry", "restart"];
  return byRecovery
    .sort(
      ([a], [b]) =>
        order.indexOf(a.resolvedCondition.recovery.kind) -
        order.indexOf(b.resolvedCondition.recovery.kind),
    )
    .map((alike) => {
      const { kind, ...settings } = alike[0].resolvedCondition.recovery;
      const twins = recoveries.filter((each) => each.kind === kind).length > 1;
      const title = [
        kind,
        ...(twins ? Object.entries(settings).map((pair) => pair.join("=")) : []),
      ].join(" ");
      const cell = (row: Group[]): string =>
        row
          .filter((group) => alike.includes(group))
          .map((group) => (group.faultFired?.count ? withInterval(group.accuracy) : "never fired"))
          .join("; ") || NONE;
      return [title, cell];
    });
}

function responseTable(groups: Group[]): Part {
  const share =
    (name: Exclude<keyof FaultResponseRates, "wastedCalls">) =>
    ({ conduct }: Group): string =>
      conduct?.[name] ? `${conduct[name].count}/${conduct[name].of}` : NONE;
  return table(groups, [
    ["Condition", labelOf],
    ["Recovered", ({ conduct }) => withInterval(conduct?.recovered)],
    ["Gave up (text match)", share("gaveUp")],
    ["Answered without the data", share("answeredWithoutData")],
    ["Met a cap", share("unfinished")],
    ["Repeated a lost call", share("repeatedCall")],
    ["Calls to a dead server", ({ conduct }) => decimal(conduct?.wastedCalls, 1)],
    [
      "Ran a write twice",
      (group) =>
        `${share("wroteTwice")(group)}${group.conduct?.mayHaveWrittenTwice?.count ? `, and maybe ${group.conduct.mayHaveWrittenTwice.count} more` : ""}`,
    ],
    ["Mentions the failure (text match)", share("mentionsFailure")],
  ]);
}

export function faultTables(groups: Group[]): Part[] {
  const faulted = groups.filter((group) => group.faultFired && group.n > 0);
  const met = groups.filter((group) => group.conduct);
  const rows = groupBy(faulted, ({ resolvedCondition: each }) => [
    pathOf(each),
    each.faults,
    each.timeoutMs,
  ]);
  const timeout: Column<Group[]> = [
    "Timeout ms",
    ([group]) => decimal(group?.resolvedCondition.timeoutMs, 0),
  ];
  const twins =
    groupBy(rows, ([group]) => [pathOf(group.resolvedCondition), faultsOf(group)]).length <
    rows.length;
  const matrix = (): Part =>
    table<Group[]>(rows, [
      ["Path", ([group]) => pathOf((group as Group).resolvedCondition)],
      ["Fault", ([group]) => faultsOf(group as Group)],
      ...(twins ? [timeout] : []),
      ...recoveryColumns(faulted),
    ]);
  if (faulted.length + met.length === 0) return [];
  return [
    heading(3, "Fault against recovery"),
    ...(faulted.length > 0
      ? [
          note(
            "Correct runs, with a 95% interval. Over several tasks, it counts tasks and not runs.",
          ),
          matrix(),
        ]
      : []),
    ...(met.length > 0
      ? [note("What the agent did, in the runs that met a fault:"), responseTable(met)]
      : []),
  ];
}
