/** Property tests are seeded, so that a failure can be repeated. */
export const SEEDED = { seed: 20261225, numRuns: 300 };
