import { basename, extname } from "node:path";
import { z } from "zod";
import type { Suite } from "../core/suite.js";
import { InputError } from "../util/errors.js";
import { parseInput } from "../util/files.js";
import { isRecord } from "../util/json.js";
import { changedNumber } from "./changed-number.js";
import { type FileTask, gradeExpectations } from "./expectations.js";
import { byName, nameOf, type Row, readRows } from "./rows.js";
import { taskSchema } from "./task-fields.js";

const SYSTEM = "Use the tools to do what the user asks, then give a short answer.";

const FIELDS = Object.keys(taskSchema.shape);
const CHECKS = ["expected", "pattern", "calls"];

/** A field that is misspelt, repeated or left empty must not become a check that is never made. */
function toTask({ value, written, lineOf }: Row, index: number, file: string): FileTask {
  const fail = (field: string | undefined, problem: string): never => {
    throw new InputError(
      `${file}, line ${lineOf(field)}${field ? `, field "${field}"` : ""}: ${problem}.`,
    );
  };
  if (!isRecord(value))
    return fail(undefined, 'a task must have fields, such as "prompt" and "expected"');
  const keys = Object.keys(value);
  const unknown = keys.find((key) => !FIELDS.includes(nameOf(key)));
  if (unknown !== undefined) fail(unknown, `there is no such field. Use ${FIELDS.join(", ")}`);
  const twice = keys.find((key, place) => keys.map(nameOf).indexOf(nameOf(key)) < place);
  if (twice) fail(twice, "it is given twice. Remove one");
  const fields = byName(written);
  if (fields.prompt === undefined) fail("prompt", "it is missing. Say what the model is asked");
  const empty = CHECKS.find((check) => fields[check] === null);
  if (empty)
    fail(
      empty,
      'it is empty. Give it a value, in quotes if that starts with "#" or is "null", or leave the field out',
    );
  // A call's arguments keep their types. Everything else is text.
  const { calls } = byName(value);
  const changed = changedNumber(calls, fields.calls);
  if (changed)
    fail("calls", `${changed}. Put it in quotes if the tool takes text, or leave it out`);
  const { data, error } = taskSchema.safeParse({
    ...fields,
    id: fields.id ?? undefined,
    ...(calls !== undefined && { calls }),
  });
  if (!data) return fail(String(error.issues[0]?.path[0]), String(error.issues[0]?.message));
  const { id = `task-${index + 1}`, note, ...task } = data;
  if (!task.expected && !task.pattern && !task.calls)
    fail("expected", 'a task needs "expected", "pattern" or "calls" to be graded by');
  return { id, ...task };
}

/** A suite with no tools of its own, for a user's servers. */
export async function loadTasksFile(file: string): Promise<Suite<FileTask>> {
  const { rows, settings = {} } = await readRows(file, {
    listName: "tasks",
    columns: ["prompt"],
    textFields: ["system", "id", "prompt", "expected", "pattern", "input"],
    what: "a suite (.ts or .js) or a tasks file",
  });
  const { name = basename(file, extname(file)), system = SYSTEM } = parseInput(
    z.strictObject({ name: z.string().optional(), system: z.string().optional() }),
    settings,
    `${file} may have only "name" and "system" beside "tasks"`,
  );
  const lines = new Map<string, number>();
  const tasks = rows.map((row, index) => {
    const task = toTask(row, index, file);
    const first = lines.get(task.id);
    if (first)
      throw new InputError(
        `${file}, line ${row.lineOf("id")}, field "id": "${task.id}" is also on line ${first}. Give each task its own.`,
      );
    lines.set(task.id, row.lineOf("id"));
    return task;
  });
  if (tasks.length === 0)
    throw new InputError(`${file} has no tasks. Each needs a prompt, and what is expected.`);
  return {
    name,
    system,
    createTools: () => [],
    tasks: () => tasks,
    grade: gradeExpectations,
    checkedTools: ({ calls = [] }) => [...new Set(calls.map(({ tool }) => tool))],
  };
}
