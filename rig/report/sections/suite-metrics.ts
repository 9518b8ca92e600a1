import type { Group } from "../../analysis/group.js";
import { labelOf } from "../../analysis/labels.js";
import { distinct } from "../../util/collections.js";
import { asTitle, plural } from "../../util/text.js";
import { type Column, decimal, NONE, note, type Part, table, withInterval } from "../document.js";

const MOST_COLUMNS = 12;

function metricTable(groups: Group[]): Part[] {
  const columns = distinct(groups.flatMap((group) => Object.keys(group.metrics)))
    .sort()
    .map(
      (name): Column<Group> => [
        asTitle(name),
        ({ metrics: { [name]: value } }) =>
          value && "mean" in value ? decimal(value.mean, 2) : withInterval(value),
      ],
    );
  if (columns.length === 0) return [];
  return [
    note("The suite's own metrics, each over the runs that it applies to, with 95% intervals:"),
    table(groups, [["Condition", labelOf], ...columns]),
  ];
}

function barTable(groups: Group[]): Part[] {
  const columns = distinct(groups.flatMap((group) => Object.keys(group.bars))).map(
    (name): Column<Group> => [
      `Bar: ${asTitle(name).toLowerCase()}`,
      ({ bars: { [name]: bar } }) =>
        bar
          ? `${bar.passed ? "passed" : "failed"}: it held in ${bar.count} of ${plural(bar.of, "repeat")}${bar.caveat ? `, but ${bar.caveat}` : ""}`
          : NONE,
    ],
  );
  return columns.length > 0 ? [table(groups, [["Condition", labelOf], ...columns])] : [];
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
  const count = (column: string): Column<(typeof rows)[number]> => [
    column || NONE,
    ({ group, row }) =>
      String(
        group.tables[title]?.find((cell) => cell.row === row && cell.column === column)?.count ?? 0,
      ),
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

export const suiteMetricTables = (groups: Group[]): Part[] => [
  ...metricTable(groups),
  ...barTable(groups),
  ...distinct(groups.flatMap((group) => Object.keys(group.tables))).flatMap((title) =>
    crossTable(groups, title),
  ),
];
