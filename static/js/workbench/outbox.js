// Answers and skips that the server has not acknowledged. They are sent in order, and each stays
// in the browser's storage until then, so neither a reload nor a dropped connection loses one.

import { post, Refusal } from "./api.js";
import { forget, keep, loadAll } from "./storage.js";

export class Outbox {
  #entries = loadAll("outbox:");

  /** `onSaved(entry, reply)` and `onRefused(entry, refusal)` hear how each one ended. */
  constructor(listeners) {
    this.listeners = listeners;
  }

  get size() {
    return this.#entries.length;
  }

  /** An entry has the `item`'s id, an `action` with its `body`, and a `label` for messages. */
  add(entry) {
    const key = `outbox:${Date.now()}-${this.size}-${entry.item}`;
    this.#entries.push({ ...entry, key });
    keep(key, this.#entries.at(-1));
  }

  /** Throws an Outage if it has to stop, and may then be called again. */
  async flush() {
    while (this.size) {
      const [entry] = this.#entries;
      try {
        const reply = await post(`${entry.item}/${entry.action}/`, entry.body);
        this.#finish(entry);
        this.#rebase(entry.item, reply.revision);
        this.listeners.onSaved(entry, reply);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.#finish(entry);
        this.listeners.onRefused(entry, error);
      }
    }
  }

  #finish(entry) {
    this.#entries.shift();
    forget(entry.key);
  }

  // A change that was made while the answer was still on its way builds on that answer.
  #rebase(item, revision) {
    for (const entry of this.#entries.filter((each) => each.item === item)) {
      entry.body.revision = revision;
      keep(entry.key, entry);
    }
  }
}
