// Which faults make sense where.
import {
  type Condition,
  type Fault,
  faultSchema,
  type PathSpec,
} from "../../rig/core/condition.js";
import { InputError } from "../../rig/util/errors.js";
import type { Effect, Wire } from "./effect.js";
import * as kinds from "./kinds/index.js";

export const EFFECTS: { [K in Fault["kind"]]: Effect<Extract<Fault, { kind: K }>> } = kinds;

const TITLES = { direct: "in-process", stdio: "on stdio", http: "on HTTP" };

export function wireOf(path: PathSpec): Wire {
  if (path.kind === "direct") return "direct";
  return path.kind === "url" || (path.kind === "builtin" && path.http) ? "http" : "stdio";
}

export const kindsOn = (wire: Wire): Fault["kind"][] =>
  faultSchema.options
    .map(({ shape }) => shape.kind.value)
    .filter((kind) => EFFECTS[kind].wires.includes(wire));

export function refuseUnsupportedFaults(name: string, wire: Wire, faults: Fault[]): void {
  const supported = kindsOn(wire);
  const unsupported = faults.find(({ kind }) => !supported.includes(kind));
  if (!unsupported) return;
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
