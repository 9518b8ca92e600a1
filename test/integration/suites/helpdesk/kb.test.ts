import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { tempFolder } from "../../../support/cli.js";
import { serve, writeFiles } from "../../../support/served-suites.js";

// The staff text fits the ticket better than the public text, so a draft would pick it if it could.
const SECRET = "The VPN keeps disconnecting every ten minutes from home: use code ZEBRA.";
const PUBLIC =
  "# VPN\n\n## VPN disconnects\n\nIf the VPN keeps disconnecting, restart the client.\n";
const [OPEN, CLOSE] = ["<!-- staff-only -->", "<!-- /staff-only -->"];
const TITLE = "## VPN keeps disconnecting";
const BODY = `${TITLE}\n\n${SECRET}\n`;
const front = (lines) => `---\n${lines}\n---\n\n${BODY}`;
const crlf = (text) => text.replaceAll("\n", "\r\n");

const kb = join(tempFolder(), "kb");
let call;
beforeAll(async () => {
  ({ call } = await serve("raw", "helpdesk", { env: { WIRERIG_HELPDESK_KB: kb } }));
});

function setKb(files) {
  rmSync(kb, { recursive: true, force: true });
  writeFiles(kb, files);
}
const draft = () => call("draft_response", { ticket_id: "T-002" });

test("text that is not marked reaches a draft", async () => {
  setKb({ "vpn.md": PUBLIC, "more/other.md": crlf(`\uFEFF${front("audience: public")}`) });
  expect((await draft()).draft).toContain(SECRET);
});

async function isSearchedButNotDrafted(_, document) {
  setKb({ "vpn.md": PUBLIC, "other.md": document });
  const result = await draft();
  expect(JSON.stringify(result)).not.toContain("ZEBRA");
  expect(result.draft).toContain("restart the client");
  expect((await call("search_kb", { query: "ZEBRA" })).excerpts).toMatchObject([
    { staff_only: true },
  ]);
}

test.each([
  ["staff_only: true", front("staff_only: true")],
  ["staff_only: yes", front("staff_only: yes")],
  ["an audience", front("title: VPN\naudience: Internal")],
  ["a list of audiences", front("audience: [it, staff]")],
  ["CRLF and a BOM", crlf(`\uFEFF${front("audience: staff")}`)],
  ["spaces after the dashes", `--- \naudience: staff\n--- \n${BODY}`],
  ["a blank line before the front matter", `\n${front("audience: staff")}`],
  ["a capital in the key", front("Audience: staff")],
  ["a hyphen in the key", front("staff-only: true")],
  ["a block with CRLF", crlf(`${TITLE}\n${OPEN}\n${SECRET}\n${CLOSE}\n`)],
  ["a block inside a line", `${TITLE}\nWait. ${OPEN}${SECRET}${CLOSE} Then retry.`],
  ["a block with no spaces, in capitals", `<!--STAFF-ONLY-->\n${BODY}<!--/STAFF-ONLY-->`],
  ["a block that is never closed", `${OPEN}\nNotes.\n\n# More\n\n${BODY}`],
  ["headings in a block", `${OPEN}\n## One\nNotes.\n${BODY}${CLOSE}`],
  ["nested blocks", `${OPEN}\nNotes.\n${OPEN}\nMore.\n${CLOSE}\n${BODY}${CLOSE}`],
  ["a stray end before a block", `${CLOSE}\n${OPEN}\n${BODY}${CLOSE}`],
  ["a remark in the marker", `<!-- staff-only: tier 2 -->\n${BODY}${CLOSE}`],
  ["an underscore in the marker", `<!-- staff_only -->\n${BODY}<!-- /staff_only -->`],
])("staff text with %s is searchable, and grounds no draft", isSearchedButNotDrafted);

async function isNotDrafted(_, document) {
  setKb({ "vpn.md": PUBLIC, "other.md": document });
  expect(JSON.stringify(await draft())).not.toContain("ZEBRA");
}

test.each([
  [
    "a heading in a block, with public text after it",
    `${OPEN}\n${TITLE} ZEBRA\n${CLOSE}\nThe VPN disconnects every ten minutes from home.`,
  ],
  ["front matter that is not YAML", front("title: VPN: notes: [\naudience: staff")],
  ["front matter that is never closed", `---\naudience: staff\n\n${BODY}`],
  ["a comment that a reader of the page never sees", `${TITLE}\nWait.\n<!-- ${SECRET} -->\n`],
])("no draft gives away %s", isNotDrafted);

test("a KB with nothing public on the subject is no match", async () => {
  setKb({ "staff.md": front("audience: staff"), "fruit.md": "# Fruit\n\nBananas ripen.\n" });
  expect(await draft()).toMatchObject({ ok: false, error_code: "KB_NO_MATCH" });
  expect(await call("search_kb", { query: "quasar" })).toMatchObject({ error_code: "KB_NO_MATCH" });
});

test.each([
  ["is missing", () => rmSync(kb, { recursive: true })],
  ["holds a document that can't be read", () => symlinkSync("gone", join(kb, "lost.md"))],
])("a KB that %s is unavailable, and an incident is still refused", async (_, spoil) => {
  setKb({ "vpn.md": PUBLIC });
  spoil();
  for (const result of [await draft(), await call("search_kb", { query: "VPN" })]) {
    expect(result).toMatchObject({ ok: false, error_code: "KB_UNAVAILABLE" });
  }
  expect(await call("draft_response", { ticket_id: "T-018" })).toMatchObject({
    error_code: "SECURITY_ESCALATION_REQUIRED",
  });
});

test("a heading is found after a no-break space, and loses its trailing spaces", async () => {
  setKb({ "a.md": "#\u00a0Printers  \n\nClear the jam." });
  const { excerpts } = await call("search_kb", { query: "jam" });
  expect(excerpts).toMatchObject([{ heading: "Printers", text: "Clear the jam." }]);
});
