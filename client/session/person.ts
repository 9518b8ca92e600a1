import type { Person } from "../../rig/core/condition.js";
import type { Item, PathLog } from "../../rig/core/path.js";
import type { Answer } from "../../rig/core/suite.js";
import { sampleInput } from "../../rig/schema/sample.js";
import { recordOf } from "../../rig/util/json.js";

const ANSWERS = { accepts: "accept", declines: "decline", cancels: "cancel" } as const;

/** Answers every question as a condition says, and keeps what was asked. */
export class SimulatedPerson {
  readonly questions: NonNullable<PathLog["questions"]> = [];

  private constructor(private readonly person: Exclude<Person, "absent">) {}

  static of(person: Person | undefined): SimulatedPerson | undefined {
    return person && person !== "absent" ? new SimulatedPerson(person) : undefined;
  }

  readonly ask = async (message: string): Promise<Answer> => {
    const answer = this.person === "fails" ? undefined : ANSWERS[this.person];
    this.questions.push({ message, answer: answer ?? "error" });
    if (!answer) throw new Error("The prompt could not be shown.");
    return answer;
  };

  /** To accept a form is to tick each box, and to give each required field a plain value. */
  readonly elicit = async ({
    params,
  }: {
    params: Item;
  }): Promise<{ action: Answer; content?: Record<string, boolean> }> => {
    const action = await this.ask(String(params.message));
    if (action !== "accept") return { action };
    const schema = recordOf(params.requestedSchema);
    const boxes = Object.entries(recordOf(schema.properties)).filter(
      ([, field]) => recordOf(field).type === "boolean",
    );
    return {
      action,
      content: {
        ...(sampleInput(schema) as object),
        ...Object.fromEntries(boxes.map(([name]) => [name, true])),
      },
    };
  };
}
