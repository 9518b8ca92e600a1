import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);
const root = dirname(require.resolve("wirerig/package.json"));

/** The path of a file that ships with wirerig, from the source tree or from dist/ alike. */
export const packageFile = (relative: string): string => join(root, relative);

const versionIn = (manifest: string): string => JSON.parse(readFileSync(manifest, "utf8")).version;

/** Not every package exports its manifest, so this looks where Node would look for the package. */
export function installedVersion(name: string): string {
  const manifest = (require.resolve.paths(name) ?? [])
    .map((folder) => join(folder, name, "package.json"))
    .find(existsSync);
  return manifest ? versionIn(manifest) : "unknown";
}

export const RIG_VERSION = versionIn(packageFile("package.json"));

export function versions(): Record<string, string> {
  const libraries = ["@anthropic-ai/sdk", "@modelcontextprotocol/sdk", "zod"];
  return {
    wirerig: RIG_VERSION,
    node: process.versions.node,
    ...Object.fromEntries(libraries.map((name) => [name, installedVersion(name)])),
  };
}
