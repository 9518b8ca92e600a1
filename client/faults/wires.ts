// Which faults make sense where.
import type { Condition, Fault, PathSpec } from "../../rig/core/condition.js";
import { InputError } from "../../rig/util/errors.js";
import type { Wire } from "./effect.js";
import { EFFECTS } from "./kinds/index.js";

const TITLES = { direct: "in-process", stdio: "on stdio", http: "on HTTP" };

export function wireOf(path: PathSpec): Wire {
  if (path.kind === "direct") return "direct";
  return path.kind === "url" || (path.kind === "builtin" && path.http) ? "http" : "stdio";
}

export const worksOn = (wire: Wire, { kind }: Pick<Fault, "kind">): boolean =>
  EFFECTS[kind].wires.includes(wire);

export function refuseMisfitFaults(name: string, wire: Wire, faults: Fault[]): void {
  const misfit = faults.find((fault) => !worksOn(wire, fault));
  if (!misfit) return;
  const fitting = (Object.keys(EFFECTS) as Fault["kind"][]).filter((kind) =>
    worksOn(wire, { kind }),
  );
  throw new InputError(
    `The fault ${misfit.kind} can't happen to ${name}, which is ${TITLES[wire]}. Use another path, or one of ${fitting.join(", ")}.`,
  );
}

export function refuseMisfits({ name, path, faults, recovery }: Condition): void {
  refuseMisfitFaults(name, wireOf(path), faults);
  if (path.kind === "direct" && recovery.kind === "restart")
    throw new InputError(
      `The recovery restart needs a server, and ${name} is in-process. Use retry, or an MCP path.`,
    );
}
