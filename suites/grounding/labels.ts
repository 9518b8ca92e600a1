export const LABELS = [
  "rising_destinations",
  "competitor_mentions",
  "feature_gaps",
  "no_signal",
] as const;
export type Label = (typeof LABELS)[number];

/** Forgives case, and spaces or dashes for the underscore. */
export function toLabel(text: string): Label | undefined {
  const name = text.trim().replace(/[\s\p{Pd}]+/gu, "_");
  return LABELS.find((label) => label === name.toLowerCase());
}
