import type { ProbeCalls, Suite } from "../../rig/index.js";
import { readAnswer } from "./answer.js";
import { gradePost, type PostTask } from "./grade.js";
import { EXPIRED_KEY_QUERY, PLACES_ENV, placesFor } from "./places/index.js";
import { HELD_OUT, type Post, QUOTED } from "./posts.js";
import { groundingSolver } from "./solver.js";
import { VERIFY_PLACE as tool, verifyPlace } from "./tool.js";
import { readPosts } from "./user-posts.js";
import {
  ARMS,
  classifyPost,
  descriptionFor,
  promptFor,
  REPAIR,
  RUBRIC_VERSION,
  rubric,
} from "./wording.js";

const probeCalls: ProbeCalls = {
  sample: { tool, input: { query: "Kotor" } },
  malformed: [
    { label: "a place that doesn't exist", tool, input: { query: "Vellmorra" } },
    { label: "an expired key (simulated)", tool, input: { query: EXPIRED_KEY_QUERY } },
    { label: "query missing", tool, input: {} },
  ],
};

const toTask = ({ id, text, label }: Post): PostTask => ({
  id,
  prompt: promptFor(text),
  label,
  ...(QUOTED.some((quoted) => quoted.text === text) && { subset: "posts quoted in the rubric" }),
});

const withPosts = (posts: Post[]): Suite<PostTask> => ({
  name: "grounding",
  system: ARMS[0]?.system ?? "",
  arms: ARMS,
  createTools: (setup) => [verifyPlace(setup)],
  tasks: () => posts.map(toTask),
  solver: groundingSolver,
  repair: (_, reply) => (readAnswer(reply) ? undefined : REPAIR),
  grade: gradePost,
  protocolErrors: "end",
  versions: (setup) => ({
    rubric: RUBRIC_VERSION,
    description: descriptionFor(setup.arm).version,
    places: placesFor(setup).source,
  }),
  withData: async (file) => withPosts(await readPosts(file)),
  resources: [rubric],
  prompts: [classifyPost],
  probeCalls,
  stateless: true,
  env: PLACES_ENV,
});

export const grounding = withPosts([...HELD_OUT, ...QUOTED]);
