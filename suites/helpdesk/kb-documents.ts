import { parse, parseDocument, visit } from "yaml";
import { messageOf } from "../../rig/index.js";

/** The text under one heading, for one audience. */
export interface Excerpt {
  document: string;
  heading: string;
  text: string;
  staff_only: boolean;
}

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)/s;
const PUBLIC = ["public", "customer", "customers", "everyone", "all", "user", "users"];

function aliasesResolve(yaml: string): boolean {
  const document = parseDocument(yaml);
  let resolve = true;
  visit(document, {
    Alias(_, alias) {
      resolve &&= alias.resolve(document) !== undefined;
    },
  });
  return resolve;
}

function fieldsOf(frontMatter: string): [string, unknown][] {
  try {
    return Object.entries(Object(parse(frontMatter, { prettyErrors: false, logLevel: "error" })));
  } catch (error) {
    throw new Error(
      // The parser throws this type for too many aliases, and for one with no anchor.
      error instanceof ReferenceError && aliasesResolve(frontMatter)
        ? "its front matter has too many aliases. Write the values out"
        : `its front matter is not YAML: ${messageOf(error)}`,
    );
  }
}

/** Where there is doubt, text is staff-only: an unknown audience is, and so is all after a block that isn't closed. */
function isForStaff(frontMatter: string): boolean {
  return fieldsOf(frontMatter).some(([key, value]) => {
    const said = String(value).toLowerCase();
    if (/^(audience|visibility)$/i.test(key)) return !PUBLIC.includes(said);
    return /^(staff[-_ ]?only|internal)$/i.test(key) && said !== "false";
  });
}

const MARKER = /<!--\s*(\/|end)?[-_ ]*(?:staff|internal)(?:[-_ ]?only\b[^>]*|\s*)-->/gi;

/** Throws if the front matter is not YAML. */
export function excerptsOf(document: string, markdown: string): Excerpt[] {
  const source = markdown.replace(/\r\n?/g, "\n");
  const [matched = "", frontMatter = ""] = FRONT_MATTER.exec(source) ?? [];
  if (!matched && /^\s*---[ \t]*\n/.test(source))
    throw new Error("its front matter has no closing ---");
  let depth = 0;
  const forStaff = isForStaff(frontMatter);
  const headings = { public: document, staff: document };
  // Text and each marker's capture come in turns.
  return source
    .slice(matched.length)
    .split(MARKER)
    .flatMap((part, index) => {
      if (index % 2 === 1) {
        depth = Math.max(0, depth + (part === undefined ? 1 : -1));
        return [];
      }
      const staff_only = forStaff || depth > 0;
      return part
        .replace(/<!--.*?(-->|$)/gs, "")
        .split(/^(?=#+[ \t\u00a0])/m)
        .flatMap((section): Excerpt[] => {
          const [, heading, text = ""] = /^(?:#+[ \t\u00a0]+(.*\S))?([\s\S]*)$/.exec(section) ?? [];
          if (heading) headings.staff = heading;
          if (heading && !staff_only) headings.public = heading;
          const under = headings[staff_only ? "staff" : "public"];
          return text.trim() ? [{ document, heading: under, text: text.trim(), staff_only }] : [];
        });
    });
}
