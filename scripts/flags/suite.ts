export const SUITE_FLAGS = {
  "--suite <name>": "a built-in suite, your own .ts or .js suite, or a tasks file",
  "--seed <n>": "the seed of the suite's data and tasks",
};

export const ARM_FLAG = { "--arm <name>": "one of the suite's arms (default: its first)" };

export const DATA_FLAG = {
  "--data <file>": "your own tasks, for a suite that takes them, such as grounding's posts",
};
