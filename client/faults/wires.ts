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

export function refuseUnsupportedFaults(name: string, wire: Wire, faults: Fault[]): void {
  const unsupported = faults.find((fault) => !worksOn(wire, fault));
  if (!unsupported) return;
  const supported = (Object.keys(EFFECTS) as Fault["kind"][]).filter((kind) =>
    worksOn(wire, { kind }),
  );
  throw new InputError(
    `The fault ${unsupported.kind} can't happen to ${name}, which is ${TITLES[wire]}. Use another path, or one of ${supported.join(", ")}.`,
  );
}

export function refuseUnsupported({ name, path, faults, recovery }: Condition): void {
  refuseUnsupportedFaults(name, wireOf(path), faults);
  if (path.kind === "direct" && recovery.kind === "restart")
    throw new InputError(
      `The recovery restart needs a server, and ${name} is in-process. Use retry, or an MCP path.`,
    );
}
