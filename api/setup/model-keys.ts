// The keys that no server, agent or shell command may be given.

import { type AccessOptions, headerSecrets } from "../../rig/models/access.js";
import { isDistinctive, readAccess } from "../../rig/models/key.js";
import { PROVIDERS } from "../../rig/models/providers.js";
import { distinct } from "../../rig/util/collections.js";

/** OpenAI's key is the model's only if that is the provider. Otherwise a server may have a use for it. */
export async function modelKeys(settings: AccessOptions): Promise<(string | undefined)[]> {
  const accesses = await Promise.all([readAccess(), readAccess(settings.provider)]);
  return [...accesses.map(({ key }) => key), ...(await headerSecrets(settings))];
}

/** An agent may speak any API, so it gets none of their keys. */
export async function everyModelKey(settings: AccessOptions): Promise<string[]> {
  const keys = await Promise.all(PROVIDERS.map((provider) => modelKeys({ ...settings, provider })));
  return distinct(keys.flat().filter(isDistinctive));
}
