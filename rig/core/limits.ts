/** Past these the rig refuses at once, and names the limit. */
export const LIMITS = {
  frameBytes: 64 * 1024 * 1024,
  tools: 10_000,
  pages: 1_000,
  schemaDepth: 100,
  /** Of any other JSON from a server. Much deeper, and `JSON.stringify` overflows the stack. */
  valueDepth: 500,
} as const;
