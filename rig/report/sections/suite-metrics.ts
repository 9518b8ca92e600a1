import { type Group, namesAcross } from "../../analysis/group.js";
import { labelOf } from "../../analysis/labels.js";
import { compact, distinct } from "../../util/collections.js";
import { asTitle, plural } from "../../util/text.js";
import { type Column, decimal, NONE, note, type Part, table, withInterval } from "../document.js";

const MOST_COLUMNS = 12;

function metricColumn(name: string): Column<Group> {
  const cell = ({ metrics: { [name]: value } }: Group): string =>
    value && "mean" in value ? decimal(value.mean, 2) : withInterval(value);
  return [asTitle(name), cell];
}

function barColumn(name: string): Column<Group> {
  const cell = ({ bars: { [name]: bar } }: Group): string =>
    bar
      ? `${bar.passed ? "passed" : "failed"}: it held in ${bar.count} of ${plural(bar.of, "repeat")}${bar.caveat ? `, but ${bar.caveat}` : ""}`
      : NONE;
  return [`Bar: ${asTitle(name).toLowerCase()}`, cell];
}

function crossTable(groups: Group[], title: string): Part[] {
  const cells = groups.flatMap((group) => group.tables[title] ?? []);
  const rowNames = distinct(cells.map(({ row }) => row)).sort();
  const columnNames = distinct(cells.map(({ column }) => column));
  // As in a confusion matrix, a name that is both keeps its place, so that agreement lies on the diagonal.
  const square = columnNames.some((name) => rowNames.includes(name));
  const names = distinct([...(square ? rowNames : []), ...columnNames.sort()]);
  if (Math.max(names.length, rowNames.length / 4) > MOST_COLUMNS)
    return [note(`${title} is too large to show. --format json has it.`)];
  const rows = groups.flatMap((group) => rowNames.map((row, index) => ({ group, row, index })));
  const countIn = (group: Group, row: string, column: string): number =>
    group.tables[title]?.find((cell) => cell.row === row && cell.column === column)?.count ?? 0;
  const count = (column: string): Column<(typeof rows)[number]> => [
    column || NONE,
    ({ group, row }) => String(countIn(group, row, column)),
  ];
  return [
    note(`${title}:`),
    table(rows, [
      ["Condition", ({ group, index }) => (index === 0 ? labelOf(group) : "")],
      ["", ({ row }) => row],
      ...names.map(count),
    ]),
  ];
}

export function suiteMetricTables(groups: Group[]): Part[] {
  const metrics = namesAcross(groups, "metrics").sort().map(metricColumn);
  const bars = namesAcross(groups, "bars").map(barColumn);
  return compact([
    metrics.length > 0 &&
      note("The suite's own metrics, each over the runs that it applies to, with 95% intervals:"),
    metrics.length > 0 && table(groups, [["Condition", labelOf], ...metrics]),
    bars.length > 0 && table(groups, [["Condition", labelOf], ...bars]),
    ...namesAcross(groups, "tables").flatMap((title) => crossTable(groups, title)),
  ]);
}
