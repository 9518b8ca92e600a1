import { z } from "zod";
import { type Condition, personSchema, protocolErrorsSchema } from "../../rig/core/condition.js";
import { readList } from "../../rig/input/rows.js";
import { InputError, pickByName } from "../../rig/util/errors.js";
import { parseInput } from "../../rig/util/files.js";
import { sameJson } from "../../rig/util/json.js";
import { toFaults, toRecovery } from "../faults/notation.js";
import { refuseUnsupported } from "../faults/wires.js";
import { derived } from "./built-in.js";

const entrySchema = z.strictObject({
  name: z.coerce.string().regex(/^(?!undefined$|null$)[^,]+$/, "give a name, with no comma"),
  path: z.coerce.string().optional(),
  faults: z.unknown().optional(),
  recovery: z.unknown().optional(),
  protocolErrors: protocolErrorsSchema.optional(),
  person: personSchema.optional(),
  timeoutMs: z
    .number()
    .positive()
    .max(2 ** 29)
    .optional(),
});

/** Each entry builds on one of `offered`: the one that its `path` names, or else `usual`. */
export async function readConditions(
  file: string,
  offered: Condition[],
  usual: Condition,
): Promise<Condition[]> {
  const { rows } = await readList(file, "conditions");
  if (rows.length === 0)
    throw new InputError(`${file} has no conditions. Give each a name and its faults.`);
  const taken = new Map(offered.map((each) => [each.name, each]));
  const seen = new Set<string>();
  return rows.map(({ value, lineOf }) => {
    const within = <T>(field: string, read: () => T, place?: number): T => {
      try {
        return read();
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        throw new InputError(`${file}, line ${lineOf(field, place)}: ${error.message}`);
      }
    };
    const { name, path, faults, recovery, timeoutMs, protocolErrors, person } = parseInput(
      entrySchema,
      value,
      `${file}, line ${lineOf()}: A condition has a name, and may have path, faults, recovery, timeoutMs, protocolErrors and person`,
    );
    const base =
      path === undefined
        ? (taken.get(name) ?? usual)
        : within("path", () => pickByName("path", path, offered));
    const condition = {
      ...(name === base.name ? base : derived(base, name)),
      faults: [
        ...base.faults,
        ...[faults ?? []]
          .flat()
          .flatMap((each, place) => within("faults", () => toFaults(each), place)),
      ],
      recovery: recovery == null ? base.recovery : within("recovery", () => toRecovery(recovery)),
      timeoutMs: timeoutMs ?? base.timeoutMs,
      ...(protocolErrors && { protocolErrors }),
      ...(person && { person }),
    };
    within("name", () => {
      if (seen.has(name) || (taken.has(name) && !sameJson(taken.get(name), condition)))
        throw new InputError(`Another condition is named ${name}. Rename this one.`);
    });
    seen.add(name);
    within("faults", () => refuseUnsupported(condition));
    return condition;
  });
}
