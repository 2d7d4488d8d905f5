// Unfinished work goes to the browser's storage at once, and to the server after a pause.

import { post } from "./api.js";
import { forget, keep, load } from "./storage.js";

const PAUSE_MS = 800;
const keyOf = (id) => `draft:${id}`;
const revisionOf = (task) => task.answer?.revision ?? 0;

let timer;

/** The newest work on a task. A draft of an answer that has changed since is void. */
export function workOn(task) {
  const local = task.closed ? null : load(keyOf(task.id));
  if (local?.revision === revisionOf(task)) return local;
  return task.work ?? task.answer ?? task.draft;
}

/** Says whether the browser kept it. `onSaved` or `onFailed` hears what the server did. */
export function saveDraft(task, work, { onSaved, onFailed }) {
  clearTimeout(timer);
  task.work = work;
  // The server keeps drafts with leases, which answered items and gold items do not have.
  if (!task.answer && !task.round) {
    timer = setTimeout(() => post(`${task.id}/draft/`, work).then(onSaved, onFailed), PAUSE_MS);
  }
  return keep(keyOf(task.id), { ...work, revision: revisionOf(task), seconds: task.seconds });
}

export function dropDraft(task) {
  clearTimeout(timer);
  delete task.work;
  forget(keyOf(task.id));
}

/** An answer that the server refused is not thrown away. */
export function keepAsDraft({ item, body }) {
  keep(keyOf(item), { ...body, revision: body.revision ?? 0 });
}
