import { homedir } from "node:os";
import { basename, dirname, resolve, sep } from "node:path";
import type { Secret } from "../../rig/secrets/conceal.js";
import { InputError } from "../../rig/util/errors.js";

const REFERENCE = /\$\{(?:(env|input):)?([^}]*?)(?::-([^}]*))?\}/g;

/** Editors keep a project's config in a folder of their own, inside the project. */
export function workspaceOf(file: string): string {
  const folder = dirname(resolve(file));
  return [".vscode", ".cursor"].includes(basename(folder)) ? dirname(folder) : folder;
}

/** Fills in a config entry's `${...}`, and remembers each value that came from outside the file. */
export class Variables {
  readonly used: Secret[] = [];
  private readonly unset = new Set<string>();
  private readonly editors: Map<string, string>;

  constructor(
    readonly workspace: string,
    private readonly env: Map<string, string | undefined>,
  ) {
    this.editors = new Map([
      ["workspaceFolder", workspace],
      ["workspaceFolderBasename", basename(workspace)],
      ["userHome", homedir()],
      ["pathSeparator", sep],
      ["/", sep],
    ]);
  }

  expand(text: string): string {
    return text.replace(
      REFERENCE,
      (_, scope: string | undefined, name: string, fallback?: string) => {
        const builtIn = scope ? undefined : this.editors.get(name);
        if (builtIn !== undefined) return builtIn;
        const value = this.env.get(name);
        if (value && name !== "HOME") this.used.push([name, value]);
        if (value === undefined && fallback === undefined) this.unset.add(name);
        return value || (fallback ?? "");
      },
    );
  }

  /** Names every variable that has had no value so far. */
  throwIfAnyUnset(): void {
    const [first] = this.unset;
    if (first === undefined) return;
    const are = this.unset.size > 1 ? "are" : "is";
    throw new InputError(
      `${[...this.unset].join(", ")} ${are} not set. Export it, or pass --env ${first}=VALUE.`,
    );
  }
}
