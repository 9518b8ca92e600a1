import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { test } from "vitest";
import { afterEachFile } from "./after-file.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const executablePath =
  process.env.WIRERIG_TEST_CHROMIUM ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find(existsSync);

if (!executablePath)
  process.stderr.write(
    "The page's tests are skipped: no Chromium is on PATH, or named by WIRERIG_TEST_CHROMIUM.\n",
  );

export const browserTest = test.skipIf(!executablePath);

let browser;
afterEachFile(async () => {
  await (await browser)?.close();
  browser = undefined;
});

/** `requests` gathers each URL that the page asks for, other than itself, and `errors` all that it logs or throws. */
export async function openPage(file, options = {}) {
  browser ??= chromium.launch({ executablePath });
  const page = await (await browser).newPage(options);
  const url = pathToFileURL(file).href;
  const [requests, errors] = [[], []];
  page.setDefaultTimeout(20_000);
  page.on("request", (request) => request.url() === url || requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => errors.push(message.text()));
  await page.goto(url);
  return { page, requests, errors };
}
