// For tests that call the built library in this process.
import { beforeEach } from "vitest";
import { cleanEnv, tempFolder } from "./cli.ts";
import { enter } from "./in-process.ts";

export * from "../../dist/bundle/index.js";

/** Each test gets an empty folder, and none of the shell's keys. */
export const inEmptyFolders = () => beforeEach(() => enter(tempFolder(), cleanEnv()));
