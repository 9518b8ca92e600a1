// Runs before each test file.
import { afterAll } from "vitest";
import { cleanUps } from "./after-file.ts";

afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));
