import type { Agent } from "../../rig/core/agent.js";
import type { Program } from "../../rig/core/path.js";
import type { Suite } from "../../rig/core/suite.js";
import type { PlannedRun } from "../../rig/experiment/plan.js";
import { endpointOf } from "../../rig/models/access.js";
import { SCRIPTED } from "../../rig/models/scripted.js";
import { Recording } from "../../rig/replay/recording.js";
import { mainConversation } from "../../rig/tap/conversation.js";
import type { Decoded } from "../../rig/tap/exchange.js";
import { answerFromApi, answerFromSolver } from "../../rig/tap/live.js";
import { type Answer, startProgram } from "../../rig/tap/program.js";
import { answerTokenCount } from "../../rig/tap/replies.js";
import { type Observed, transcriptOf } from "../../rig/tap/transcript.js";
import type { Upstream } from "../../rig/tap/upstream.js";
import { ModelError } from "../../rig/util/errors.js";

/** Side requests have no turns to count, so all requests together are held to this many for each turn. */
const REQUESTS_A_TURN = 10;
/** An agent that has tried this often would try for ever. */
const MOST_FAILURES = 100;

export interface ProgramSetup {
  suite: Suite;
  /** The suite's own names for its tools. */
  toolNames: string[];
  upstream: Upstream;
}

/** The user's own agent, or a framework: a program that runs the loop itself, and is watched at the tap. */
export function programAgent(
  program: Program,
  { condition, model: setup, parent }: PlannedRun,
  { suite, toolNames, upstream }: ProgramSetup,
): Agent {
  const { name, turnCap, maxTokens } = setup;
  // Each run of a matrix has its own model. An agent that was told none keeps its own.
  const isTold = program.env.WIRERIG_MODEL !== undefined && name !== SCRIPTED;
  const env: Program["env"] = {
    ...program.env,
    ...(isTold && { WIRERIG_MODEL: name }),
    ...(condition.client && maxTokens && { WIRERIG_MAX_TOKENS: String(maxTokens) }),
  };
  return {
    async run(task, model, signal) {
      const { prompt } = task;
      const recording = parent && new Recording(parent);
      let stopped: Observed["stopped"];

      const answer: Answer = async (exchange, incoming, { exchanges, stop }) => {
        const failed = exchanges.flatMap(({ error }) => error ?? []);
        if (failed.length >= MOST_FAILURES) stopped ??= failed.at(-1);
        const made = exchanges.length - failed.length;
        // Finding the main conversation takes time, so it waits until that could be too long.
        const turns =
          made > turnCap ? mainConversation(exchanges, prompt).indexOf(exchange as Decoded) + 1 : 0;
        if (turns > turnCap || made > REQUESTS_A_TURN * turnCap) stopped ??= "turn_cap";
        if (stopped) return stop();
        if (recording?.serveIfSame(exchange, incoming)) return;
        if (name === SCRIPTED && answerTokenCount(incoming)) return;
        try {
          if (name === SCRIPTED)
            await answerFromSolver(exchange, incoming, { model, exchanges, prompt, signal });
          else await answerFromApi(exchange, incoming, { model, upstream, signal });
        } catch (error) {
          if (signal.aborted) return;
          if (!(error instanceof ModelError)) throw error;
          exchange.error = error;
          // The API's own answer is the agent's to deal with, unless nothing could come of trying again.
          const isMain = mainConversation(exchanges, prompt).at(-1) === exchange;
          const isFatal = error.kind === "fatal" && isMain && exchange.request?.tools.length;
          if (incoming.response.headersSent && !isFatal) return;
          stopped ??= error;
          stop();
        }
      };

      const running = await startProgram({ ...program, env }, prompt, answer, signal);
      const ending = await running.ended.finally(running.answered);
      const { exchanges } = running;
      const checkedTools = suite.checkedTools?.(task) ?? [];
      const run = transcriptOf({
        ...{ exchanges, ending, prompt, checkedTools },
        told: {
          model: env.WIRERIG_MODEL,
          system: env.WIRERIG_SYSTEM,
          maxTokens: env.WIRERIG_MAX_TOKENS,
        },
        stopped: signal.aborted ? "interrupted" : stopped,
        fromStdout: condition.answer === "stdout",
        toolNames: [...toolNames, ...checkedTools],
        checkCuts: exchanges.some(({ provider }) => upstream(provider)?.baseUrl),
      });
      const asked = exchanges.find(({ dialect }) => dialect.name === run.agent?.dialect);
      if (!asked || name === SCRIPTED) return run;
      return { ...run, endpoint: await endpointOf(asked.provider, upstream(asked.provider)) };
    },
  };
}
