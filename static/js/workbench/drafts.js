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
  if (local?.revision !== revisionOf(task)) return task.work ?? task.answer ?? task.draft;
  // Once the server has had this draft, another device may have gone on with it.
  return local.isSent && !task.work ? { ...local, ...task.draft } : local;
}

/** Says whether the browser kept it. `onSaved` or `onFailed` hears what the server did. */
export function saveDraft(task, work, { onSaved, onFailed }) {
  clearTimeout(timer);
  task.work = work;
  const local = { ...work, revision: revisionOf(task), seconds: task.seconds };
  const noteSent = () => {
    const isNewest = JSON.stringify(load(keyOf(task.id))) === JSON.stringify(local);
    if (isNewest) keep(keyOf(task.id), { ...local, isSent: true });
    onSaved();
  };
  // The server keeps drafts with leases, which answered items and gold items do not have.
  if (!task.answer && !task.round) {
    timer = setTimeout(() => post(`${task.id}/draft/`, work).then(noteSent, onFailed), PAUSE_MS);
  }
  return keep(keyOf(task.id), local);
}

/** The draft stays in the browser, since a skip may be a slip of the finger. */
export function setAside(task) {
  clearTimeout(timer);
  delete task.work;
}

export function dropDraft(task) {
  setAside(task);
  forget(keyOf(task.id));
}

/** An answer that the server refused is not thrown away. */
export function keepAsDraft({ item, body }) {
  keep(keyOf(item), { ...body, revision: body.revision ?? 0 });
}
