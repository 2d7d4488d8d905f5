// Answers and skips that the server has not acknowledged. They are sent in order, and each stays
// in the browser's storage until then, so neither a reload nor a dropped connection loses one.

import { post, Refusal } from "./api.js";
import { forget, keep, loadAll } from "./storage.js";

export class Outbox {
  #entries = loadAll("outbox:").map((entry) => ({ ...entry, isLeftOver: true }));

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

  /**
   * Throws an Outage if it has to stop, and may then be called again. The last answer takes
   * `wish()` along, which spares a request, and the tasks that came back for it are returned.
   */
  async flush(wish) {
    let tasks;
    while (this.size) {
      const [entry] = this.#entries;
      const next = this.size === 1 && entry.action === "answer" ? wish?.() : undefined;
      tasks = undefined;
      try {
        const body = { ...entry.body, next, recount: entry.isLeftOver };
        const reply = await post(`${entry.item}/${entry.action}/`, body);
        tasks = reply.next;
        this.#finish(entry);
        this.#rebase(entry.item, reply.revision);
        this.listeners.onSaved(entry, reply);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.#finish(entry);
        this.listeners.onRefused(entry, error);
      }
    }
    return tasks;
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
