// Test files share a process, so a support module is loaded once, and its own afterAll would run once.
export const cleanUps = [];

/** Runs `cleanUp` after each test file. */
export const afterEachFile = (cleanUp) => void cleanUps.push(cleanUp);
