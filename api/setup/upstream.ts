// Where an agent's requests are passed on to, and with which key.
import { type AccessOptions, accessAt, findAccess } from "../../rig/models/access.js";
import { keyNameOf } from "../../rig/models/key.js";
import { PROVIDERS, type Provider } from "../../rig/models/providers.js";
import type { Access, OnNotice } from "../../rig/models/settings.js";
import type { Upstream } from "../../rig/tap/upstream.js";

/** The key of the agent's own API is the only one that goes to `--base-url`. */
export async function upstreamFor(
  own: Provider,
  settings: AccessOptions,
  warn: OnNotice,
): Promise<Upstream> {
  const { baseUrl } = settings;
  const chosen = await findAccess({ ...settings, provider: own }, warn);
  const all = new Map<Provider, Access | undefined>();
  for (const provider of PROVIDERS) {
    const isOwn = keyNameOf(provider) === keyNameOf(own);
    const other = baseUrl
      ? accessAt(baseUrl, chosen?.key, provider, chosen?.headers)
      : findAccess({ provider }, () => {});
    all.set(provider, isOwn ? chosen : await other);
  }
  return (provider) => all.get(provider);
}
