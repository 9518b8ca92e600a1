#!/usr/bin/env node
import { main } from "./main.js";
import { guardStreams } from "./terminal/streams.js";

guardStreams();
process.exitCode = (await main(process.argv.slice(2))) || process.exitCode;
