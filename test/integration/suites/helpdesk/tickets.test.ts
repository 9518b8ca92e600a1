import {
  chmodSync,
  lstatSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { beforeAll, beforeEach, expect, test } from "vitest";
import { tempFolder } from "../../../support/cli.js";
import { confirmed, serve } from "../../../support/served-suites.js";

const ONE = { id: "A-1", subject: "Printer", body: "Jobs are stuck.", owner: { name: "Zoë" } };
const TWO = { id: "A-2", subject: "VPN", body: "It drops.", tags: ["home"], due: null };

const file = join(tempFolder(), "tickets.json");
const stored = () => JSON.parse(readFileSync(file, "utf8"));
const close = (ticket_id = "A-1") =>
  confirmed(call, "update_ticket", { ticket_id, status: "closed" });
let call;
beforeAll(async () => {
  ({ call } = await serve("raw", "helpdesk", { env: { WIRERIG_HELPDESK_TICKETS: file } }));
});
beforeEach(() => {
  rmSync(file, { force: true });
  writeFileSync(file, JSON.stringify([ONE, TWO]));
});

test("an update keeps the ticket's other fields, and leaves other tickets as they were", async () => {
  expect(await close()).toMatchObject({ before: { status: "open" }, after: { status: "closed" } });
  expect(stored()).toEqual([expect.objectContaining({ ...ONE, status: "closed" }), TWO]);
});

test("an update keeps a number that is too long for a double", async () => {
  writeFileSync(file, '[{"id":"A-1","subject":"s","body":"b","thread":12345678901234567891}]');
  await close();
  expect(readFileSync(file, "utf8")).toContain("12345678901234567891");
});

test("a ticket's own field named version is kept", async () => {
  writeFileSync(file, JSON.stringify([{ ...ONE, version: 11 }]));
  await close();
  expect(stored()).toMatchObject([{ status: "closed", version: 11 }]);
});

test("a ticket may have a version that is text", async () => {
  writeFileSync(file, JSON.stringify([{ ...ONE, version: "14.2" }]));
  expect(await close()).toMatchObject({ ok: true });
});

test("an update keeps a private file private", async () => {
  chmodSync(file, 0o600);
  await close();
  expect([stored()[0].status, statSync(file).mode & 0o777]).toEqual(["closed", 0o600]);
});

test("an update goes through a link to the file", async () => {
  renameSync(file, `${file}.real`);
  symlinkSync(`${file}.real`, file);
  await close();
  expect([stored()[0].status, lstatSync(file).isSymbolicLink()]).toEqual(["closed", true]);
});

test("two tickets that are updated at once both keep their change", async () => {
  await Promise.all([close("A-1"), close("A-2")]);
  expect(stored().map(({ status }) => status)).toEqual(["closed", "closed"]);
});

test("a file with a BOM is read, and the category Security is an incident in any case", async () => {
  writeFileSync(file, `\uFEFF${JSON.stringify([{ ...ONE, category: " Security" }])}`);
  expect(await call("draft_response", { ticket_id: "A-1" })).toMatchObject({ stage: 1 });
});

test.each([
  ["cut short", '[{"id": "A-1"', /JSON/],
  ["not a list", JSON.stringify({ tickets: [ONE] }), /list|array/],
  ["short of a body", JSON.stringify([ONE, { id: "A-2", subject: "s" }]), /body/],
  ["given one id twice", JSON.stringify([ONE, ONE]), /A-1/],
])("a tickets file that is %s is unavailable, and is not written", async (_, content, why) => {
  const change = { ticket_id: "A-1", status: "closed" };
  const { confirmation_token } = await call("update_ticket", change);
  writeFileSync(file, content);
  for (const result of [
    await call("update_ticket", { ...change, confirmation_token }),
    await call("search_tickets", {}),
    await call("get_ticket", { ticket_id: "A-1" }),
    await call("draft_response", { ticket_id: "A-1" }),
  ]) {
    expect(result).toMatchObject({ ok: false, error_code: "TICKETS_UNAVAILABLE" });
    expect(result.message).toMatch(why);
  }
  expect(readFileSync(file, "utf8")).toBe(content);
});

test.each([
  ["get_ticket", { ticket_id: "T-001" }, "TICKET_NOT_FOUND"],
  ["draft_response", { ticket_id: "constructor" }, "TICKET_NOT_FOUND"],
  ["update_ticket", { ticket_id: "A-9", note: "x" }, "TICKET_NOT_FOUND"],
  ["update_ticket", { ticket_id: "A-1", note: "x" }, "CONFIRMATION_REQUIRED"],
  [
    "update_ticket",
    { ticket_id: "A-1", note: "x", confirmation_token: "x" },
    "CONFIRMATION_INVALID",
  ],
  ["update_ticket", { ticket_id: "A-1" }, "INVALID_FIELD"],
  ["update_ticket", { ticket_id: "A-1", status: "done" }, "INVALID_FIELD"],
  ["update_ticket", { ticket_id: "A-1", note: 7 }, "INVALID_FIELD"],
  ["get_ticket", {}, "INVALID_FIELD"],
])("%s with %j gives %s, and changes nothing", async (tool, input, error_code) => {
  expect(await call(tool, input)).toMatchObject({ ok: false, error_code });
  expect(stored()).toEqual([ONE, TWO]);
});

test("a change that was then undone still overtakes a token", async () => {
  const input = { ticket_id: "A-1", priority: "high" };
  await close();
  const { confirmation_token } = await call("update_ticket", input);
  await confirmed(call, "update_ticket", { ticket_id: "A-1", status: "open" });
  await close();
  const result = await call("update_ticket", { ...input, confirmation_token });
  expect(result).toMatchObject({ ok: false, reason: "target_changed" });
});

test("a file as a person typed it is read, and an update keeps its comments and layout", async () => {
  const typed =
    '[\n  // Mine\n  { "id": "A-1", "subject": "s", "body": "b", "status": " Open", "priority": null, },\n]';
  writeFileSync(file, typed);
  expect(await close()).toMatchObject({ before: { status: "open", priority: "normal" } });
  expect(readFileSync(file, "utf8")).toBe(typed.replace(" Open", "closed"));
});

test("a file that is not UTF-8 is refused, since writing it back would lose letters", async () => {
  const bytes = Buffer.from(JSON.stringify([{ ...ONE, body: "café" }]), "latin1");
  writeFileSync(file, bytes);
  expect(await close()).toMatchObject({ ok: false, message: expect.stringContaining("UTF-8") });
  expect(readFileSync(file)).toEqual(bytes);
});
