// This person's unsent work in this project, kept in the browser across reloads.
// Where storage is blocked or full, the page works on without it.

import { settings } from "./dom.js";

const PREFIX = `${settings.store}:`;

function attempt(use, fallback) {
  try {
    return use(localStorage);
  } catch {
    return fallback;
  }
}

export const load = (key) => attempt((store) => JSON.parse(store.getItem(PREFIX + key)), null);

export const forget = (key) => attempt((store) => store.removeItem(PREFIX + key));

/** Says whether the value was kept. */
export function keep(key, value) {
  return attempt((store) => (store.setItem(PREFIX + key, JSON.stringify(value)), true), false);
}

export function loadAll(group) {
  const keys = attempt(Object.keys, []).filter((key) => key.startsWith(PREFIX + group));
  return keys.sort().map((key) => load(key.slice(PREFIX.length)));
}
