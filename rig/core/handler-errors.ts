/**
 * A handler throws this to fail on the protocol channel, as for an expired key. The direct path and
 * the raw server keep its code and data. `McpServer` makes an error result of it, as of any throw.
 */
export class ProtocolFailure extends Error {
  override readonly name = "ProtocolFailure";

  constructor(
    message: string,
    readonly code = -32603,
    readonly data?: unknown,
  ) {
    super(message);
  }
}

/** By name, since a user's suite may have loaded another copy of the class. */
export const isProtocolFailure = (error: unknown): error is ProtocolFailure =>
  error instanceof Error && error.name === "ProtocolFailure";

/** A handler throws this to give an error result on every path, the raw server's too. */
export class ErrorResult extends Error {
  override readonly name = "ErrorResult";
}

export const isErrorResult = (error: unknown): error is ErrorResult =>
  error instanceof Error && error.name === "ErrorResult";
