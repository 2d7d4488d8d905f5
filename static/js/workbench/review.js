// The reviewer's page: take one of the answers or write another, then save it as the decision.

import { post } from "./api.js";
import { Desk } from "./desk.js";
import { alertUser, byId, same, settings } from "./dom.js";
import { forget, keep, load } from "./storage.js";

const { task, choices, seen } = settings;
const DRAFT = `review:${task.id}`;

let chosen = -1;
let isSaving = false;

const desk = new Desk({
  keys: { a: ["chooseNext"], s: ["following"] },
  actions: {
    submit,
    choose: (index) => choose(Number(index)),
    chooseNext: () => choices.length && choose((chosen + 1) % choices.length),
    following: () => byId("following")?.click(),
  },
  onEdit() {
    keep(DRAFT, desk.work);
    showChoice();
  },
});

function choose(index) {
  chosen = index;
  desk.load(choices[index].content);
}

function showChoice() {
  for (const button of document.querySelectorAll("[data-action=choose]")) {
    const { content } = choices[button.dataset.value];
    button.setAttribute("aria-pressed", same(content, desk.work.content));
  }
}

function showSaveState(state, text) {
  byId("save-state").dataset.state = state;
  byId("save-state").textContent = text;
}

async function submit() {
  const content = !isSaving && desk.editor.finish();
  if (!content) return;
  isSaving = true;
  showSaveState("saving", "Saving…");
  try {
    const reply = await post(settings.decide, { content, note: desk.work.comment, seen });
    forget(DRAFT);
    location.assign(reply.go_to);
  } catch (error) {
    isSaving = false;
    showSaveState("failed", "Not saved");
    alertUser("decision", `Your decision was not saved. ${error.message}`);
  }
}

const others = choices.filter((choice) => !choice.is_model);
const draft = load(DRAFT);
desk.show({ ...task, others }, draft ?? { content: settings.start });
if (task.is_disputed) desk.editor.reveal?.();
if (draft) showSaveState("draft", "Draft restored");
showChoice();
// The browser's Back button can bring this page back as it was left, in the middle of saving.
addEventListener("pageshow", (event) => event.persisted && location.reload());
