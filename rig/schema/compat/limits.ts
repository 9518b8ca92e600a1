// Ends a comparison that would take too long. Steps are counted, so that the answer is the same on
// every machine. The clock is for what has no steps, such as a pattern that backtracks for ever.
import { runWithin } from "../../util/time-limit.js";
import { Undecidable } from "../solve/document.js";

const STEPS_FOR_A_QUESTION = 2_000_000;
const STEPS_FOR_A_SCHEMA = 8_000_000;
const MS_FOR_A_SCHEMA = 5000;
const MS_FOR_A_SERVER = 30_000;

const OUT_OF_STEPS = "the comparison passed its limit of steps";
const OUT_OF_TIME = "the comparison passed its time limit";

/** The time left for the schemas of one server. */
export interface TimeLeft {
  ms: number;
}
export const timeForAServer = (): TimeLeft => ({ ms: MS_FOR_A_SERVER });

/** For one pair of schemas. */
export class Limits {
  private steps = 0;
  private lastStep = 0;
  private ms = MS_FOR_A_SCHEMA;

  constructor(private readonly server: TimeLeft) {}

  readonly spend = (steps: number): void => {
    this.steps += steps;
    if (this.steps > this.lastStep) throw new Undecidable(OUT_OF_STEPS);
  };

  /** Gives a `doubt` if the work was cut short, at any point. */
  within<T>(work: () => T): { result: T } | { doubt: string } {
    const timeout = Math.floor(Math.min(this.ms, this.server.ms));
    if (timeout < 1) return { doubt: OUT_OF_TIME };
    if (this.steps > STEPS_FOR_A_SCHEMA) return { doubt: OUT_OF_STEPS };
    this.lastStep = this.steps + STEPS_FOR_A_QUESTION;
    const start = process.cpuUsage();
    let timedOut = false;
    try {
      return { result: runWithin(timeout, work) };
    } catch (error) {
      timedOut = (error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
      if (timedOut) return { doubt: OUT_OF_TIME };
      if (error instanceof Undecidable) return { doubt: error.message };
      // The end of the stack.
      if (error instanceof RangeError) return { doubt: "a $ref or a pattern nests too deeply" };
      throw error;
    } finally {
      // The processor's time, so that a busy machine doesn't turn answers into doubts.
      const { user, system } = process.cpuUsage(start);
      const ms = timedOut ? timeout : (user + system) / 1000;
      this.ms -= ms;
      this.server.ms -= ms;
    }
  }
}
