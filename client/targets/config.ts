import { InputError } from "../../rig/util/errors.js";
import { isRecord, valueAt } from "../../rig/util/json.js";
import { readJsonc } from "../../rig/util/jsonc.js";
import { entrySource } from "./config-entry.js";
import type { Source } from "./target.js";
import { Variables, workspaceOf } from "./variables.js";

/** Claude Desktop and Cursor; VS Code's mcp.json and its settings; Claude Code, for this project. */
const placesFor = (project: string): string[][] => [
  ["mcpServers"],
  ["servers"],
  ["mcp", "servers"],
  ["mcp.servers"],
  ["projects", project, "mcpServers"],
];

const switchedOff = (entry: unknown): boolean =>
  isRecord(entry) && (entry.disabled === true || entry.enabled === false);

/** The servers in a client's config file that are switched on. `env` fills in its variables. */
export async function readConfig(
  file: string,
  env: Map<string, string | undefined>,
): Promise<Source[]> {
  const root = await readJsonc(file);
  const tables = placesFor(process.cwd())
    .map((keys) => valueAt(root, keys))
    .filter(isRecord);
  const all = [...new Map(tables.flatMap(Object.entries))];
  const entries = all.filter(([, entry]) => !switchedOff(entry));
  if (entries.length === 0) {
    throw new InputError(
      all.length > 0
        ? `Every server in ${file} is disabled. Enable one.`
        : `${file} names no server. Put each under "mcpServers" or "servers", as in {"mcpServers": {"mine": {"command": "node", "args": ["server.js"]}}}.`,
    );
  }
  const workspace = workspaceOf(file);
  return Promise.all(
    entries.map(async ([name, entry]): Promise<Source> => {
      const variables = new Variables(workspace, env);
      try {
        const source = await entrySource(entry, variables);
        return { ...source, name, given: [...variables.used, ...source.given] };
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        return { name, endpoint: `In ${file}: ${error.message}`, given: variables.used };
      }
    }),
  );
}
