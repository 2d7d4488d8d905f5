// The annotator's page. It moves on at once, and saves and loads the next item behind the scenes.

import { Outage, post, Refusal } from "./api.js";
import { Desk } from "./desk.js";
import { alertUser, byId, clearAlert, el, plural, same, screenOf, settings } from "./dom.js";
import { dropDraft, keepAsDraft, saveDraft, setAside, workOn } from "./drafts.js";
import { Outbox } from "./outbox.js";
import { explainEmptyQueue, showRest, showRound } from "./rest.js";
import { timeSpentOn } from "./stopwatch.js";
import { keep, load } from "./storage.js";
import { Trail } from "./trail.js";

const HEADINGS = {
  spans: "Mark the claim",
  detection: "Confirm the claim",
  rating: "Rate the evidence",
};
const NARROW = matchMedia("(max-width: 36rem)");
const RETRY_MS = 3000;
const IDLE_MS = 15_000;

const trail = new Trail();
const outbox = new Outbox({ onSaved, onRefused });
const stopwatch = timeSpentOn(() => trail.current);
const kind = byId("kind");
const desk = new Desk({
  keys: { b: ["back"], s: ["skip"] },
  actions: { submit, skip, back, unskip, bothKinds: () => chooseKind("") },
  onEdit,
});

let answered = settings.answered;
let wanted = settings.item; // The item that the URL names, until it is loaded.
let round = null;
let isGoingBack = false;
let syncing = null;
let syncAgain = false;
let syncTimer;
let outage = null;
let isStopped = false;

// Showing

function show() {
  const task = trail.current;
  byId("heading").textContent = HEADINGS[screenOf(task)] ?? "Annotate";
  clearAlert("item");
  if (task) {
    const work = workOn(task);
    task.seconds ??= work?.seconds;
    byId("rest").hidden = true;
    desk.show(task, work, { isReadOnly: Boolean(task.closed) });
    stopwatch.restart();
    if (work && work !== task.answer) showSaveState("draft", "Draft restored");
    else if (byId("save-state").dataset.state === "draft") showSaveState();
    // A phone has no room for the site's header above the item.
    if (NARROW.matches) byId("heading").scrollIntoView();
    else scrollTo(0, Math.min(scrollY, byId("main").offsetTop));
  } else {
    desk.clear();
    showRest("Loading…");
  }
  showControls();
}

function showControls() {
  const task = trail.current;
  for (const button of document.querySelectorAll("[data-needs-task]")) button.disabled = !task;
  if (task?.round) document.querySelector("[data-action=skip]").disabled = true;
  let label = desk.editor?.isSuggested ? "Accept" : "Submit";
  if (task?.answer) label = same(desk.work, savedWork(task)) ? "Next" : "Save change";
  byId("submit-label").textContent = label;
  const note = task?.answer && (task.closed || "You answered this one earlier, and can change it.");
  byId("tally").textContent = note || `${plural(answered, "answer")} so far`;
}

const savedWork = ({ answer }) => ({ content: answer.content, comment: answer.comment });

// Nothing may read as saved while an answer is still unsent.
function showSaveState(state, text) {
  if (outbox.size && outage) {
    [state, text] = [
      "failed",
      `${plural(outbox.size, "item")} not saved. ${outage.message} Trying again…`,
    ];
  } else if (outbox.size) {
    [state, text] = ["saving", "Saving…"];
  }
  byId("save-state").dataset.state = state ?? "";
  byId("save-state").textContent = text ?? "";
}

// What the annotator does

function onEdit() {
  const task = trail.current;
  const work = desk.work;
  const isStillShown = () => trail.current === task && task.work === work;
  const isKept = saveDraft(task, work, {
    onSaved: () => isStillShown() && showSaveState("draft", "Draft saved"),
    onFailed(error) {
      if (!isStillShown() || !(error instanceof Refusal)) return;
      alertUser("item", error.message, linkTo(task.id));
      showSaveState("failed", "Not saved");
    },
  });
  showSaveState("draft", isKept ? "Draft kept in this browser" : "");
  showControls();
}

function submit() {
  const task = trail.current;
  const content = task && desk.editor.finish();
  if (!content) return;
  const work = { ...desk.work, content };
  if (!task.answer || !same(work, savedWork(task))) {
    const body = { ...work, revision: task.answer?.revision, seconds: task.seconds };
    outbox.add({ item: task.id, action: "answer", body, label: labelOf(task) });
    task.answer = { ...task.answer, ...work };
  }
  moveOn();
}

function skip() {
  const task = trail.current;
  if (!task || task.round) return;
  if (!task.answer) {
    const body = { comment: desk.work.comment };
    outbox.add({ item: task.id, action: "skip", body, label: labelOf(task) });
    task.isLeft = true;
  }
  moveOn();
}

function moveOn() {
  (trail.current.isLeft ? setAside : dropDraft)(trail.current);
  trail.forward();
  history.replaceState(null, "", settings.base);
  show();
  sync();
}

async function back() {
  if (isGoingBack || isStopped) return;
  isGoingBack = true;
  try {
    if (await loadPrevious()) {
      trail.back();
      show();
    }
  } catch (error) {
    if (error instanceof Refusal && trail.previous) trail.drop((task) => task === trail.previous);
    alertUser("item", `Cannot go back. ${error.message}`);
  } finally {
    isGoingBack = false;
  }
}

async function loadPrevious() {
  if (trail.previous?.isLeft) {
    await sync();
    trail.replace((await post(`${trail.previous.id}/open/`)).task);
  } else if (!trail.previous) {
    const before = trail.tasks.find((task) => task.answer)?.id;
    const { task } = await post("previous/", { before });
    if (task && !trail.find(task.id)) trail.prepend(task);
    else showSaveState("", "There is no earlier answer.");
  }
  return trail.previous;
}

async function unskip() {
  await post("unskip/").catch((error) => alertUser("item", error.message));
  trail.drop((task) => task.isLeft);
  sync();
}

function chooseKind(value) {
  kind.value = value;
  keep("kind", value);
  if (isStopped) return;
  const { unfinished } = trail;
  trail.drop((task) => value && task.kind !== value && unfinished.includes(task));
  show();
  sync();
}

// Talking to the server

function labelOf(task) {
  const text = task.claim?.text ?? task.sentences.find(({ id }) => id === task.sentence).text;
  const letters = [...text];
  return letters.length > 50 ? `${letters.slice(0, 50).join("")}…` : text;
}

const linkTo = (id) => el("a", { href: `${settings.base}${id}/` }, "Open it again");

function onSaved({ item, action, body }, { revision, answered: recounted }) {
  const task = trail.find(item);
  if (action === "answer" && !body.revision && !round) answered += 1;
  answered = recounted ?? answered;
  if (task?.answer && revision) task.answer.revision = revision;
  outage = null;
  showSaveState("saved", action === "skip" ? "Skipped" : "Saved");
  showControls();
}

function onRefused(entry, { message, code }) {
  if (entry.action === "answer" && code !== "stale") keepAsDraft(entry);
  const wasShown = trail.current?.id === entry.item;
  trail.drop((task) => task.id === entry.item);
  if (wasShown) show();
  alertUser(entry.item, `“${entry.label}” was not saved. ${message}`, linkTo(entry.item));
  showSaveState("failed", "Not saved");
}

const wish = () => ({ kind: kind.value || null, have: trail.unfinished.map(({ id }) => id) });

/** Send what waits, then top up the tasks in hand. Only one run goes on at a time. */
function sync() {
  if (isStopped) return;
  syncAgain = true;
  showSaveState(byId("save-state").dataset.state, byId("save-state").textContent);
  return (syncing ??= syncUntilQuiet().finally(() => (syncing = null)));
}

async function syncUntilQuiet() {
  clearTimeout(syncTimer);
  try {
    while (syncAgain) {
      syncAgain = false;
      const tasks = await outbox.flush(wanted ? null : wish);
      if (wanted && !(await openWanted())) return;
      receive(tasks ?? (await post("next/", wish())));
    }
    syncTimer = setTimeout(lookForWork, IDLE_MS);
  } catch (error) {
    if (!(error instanceof Outage || error instanceof Refusal)) throw error;
    outage = error;
    if (outbox.size) showSaveState();
    if (error.code === "gone") return stop("You are no longer in this project", "/", "Your projects");
    if (!trail.current)
      showRest("No item could be loaded", error.message, "This page keeps trying.");
    syncTimer = setTimeout(sync, RETRY_MS);
  }
}

/** Show why there is no item and where to go, and ask the server for nothing more. */
function stop(title, href, label, reason) {
  isStopped = true;
  trail.drop(() => true);
  show();
  showRest(title, reason, el("a", { href, class: "button" }, label));
}

// A tab that nobody is looking at must not take items from the people who are working.
function lookForWork() {
  if (!trail.current && !document.hidden) sync();
}

async function openWanted() {
  try {
    const { task } = await post(`${wanted}/open/`);
    trail.extend([{ ...task, isAskedFor: true }]);
    show();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // Another item in its place would be taken for the one that was asked for.
    stop("That item cannot be opened", settings.base, "Go to the queue", error.message);
  }
  wanted = null;
  return !isStopped;
}

function receive(reply) {
  outage = null;
  const shown = trail.current;
  const hasJustPassed = Boolean(round && !reply.round);
  round = reply.round;
  showRound(round, hasJustPassed);
  if (hasJustPassed) trail.drop((task) => task.round);
  if (!syncAgain) {
    // Nothing happened while the server was asked, so its word on what is in hand is the last.
    const { unfinished } = trail;
    const isOutdated = (task) => unfinished.includes(task) !== reply.in_hand.includes(task.id);
    trail.drop((task) => isOutdated(task) && !task.work && !task.isAskedFor);
  }
  trail.extend(reply.tasks);
  if (trail.current !== shown) show();
  if (!trail.current && !reply.in_hand.length && !syncAgain) explainEmptyQueue(reply);
}

kind.value = load("kind") ?? "";
// Arrow keys change a closed list at each step, so only a choice by pointer leaves it.
let isChosenByKey = false;
kind.addEventListener("pointerdown", () => (isChosenByKey = false));
kind.addEventListener("keydown", ({ key }) => {
  isChosenByKey = true;
  if (key === "Escape") desk.focus();
});
kind.addEventListener("change", () => {
  if (!isChosenByKey) kind.blur();
  chooseKind(kind.value);
});
addEventListener("online", sync);
document.addEventListener("visibilitychange", lookForWork);
addEventListener("beforeunload", (event) => outbox.size && outage && event.preventDefault());
show();
sync();
