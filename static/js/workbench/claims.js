// Edits to a list of claims. Each returns a new list, so that undo can keep the old one.

import { slice } from "./words.js";

export const overlap = ([start, end], [otherStart, otherEnd]) =>
  start < otherEnd && otherStart < end;

export function touches(claim, sentence, fragment) {
  return claim.sentence === sentence && claim.fragments.some((each) => overlap(each, fragment));
}

/** Sorted, and joined where they overlap or only spaces lie between them. */
function tidy(fragments, text) {
  const joined = [];
  for (const [start, end] of fragments.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && !slice(text, last[1], start).trim()) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}

export function withFragments(claims, index, fragments, text) {
  if (!fragments.length) return claims.toSpliced(index, 1);
  return claims.with(index, { ...claims[index], fragments: tidy(fragments, text) });
}

export function claimText(claim, text) {
  return claim.fragments.map(([start, end]) => slice(text, start, end)).join(" … ");
}
