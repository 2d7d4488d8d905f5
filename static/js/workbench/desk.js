// The frame that annotators and reviewers share: an editor, undo, a comment, and the keys.
// A key and a button with the same action do the same thing.

import { DetectionEditor } from "./detection-editor.js";
import { byId, screenOf } from "./dom.js";
import { RatingEditor } from "./rating-editor.js";
import { SpanEditor } from "./span-editor.js";

const EDITORS = { spans: SpanEditor, detection: DetectionEditor, rating: RatingEditor };
// These edit and then submit.
const DECIDING = ["confirm", "reject"];
// A key that is held down, or a double click, must not answer or skip items that nobody has read.
const LEAVING = ["submit", "skip", ...DECIDING];
const KEYS = {
  Enter: ["submit"],
  u: ["undo"],
  c: ["comment"],
  o: ["openLink"],
  g: ["guidelines"],
  "?": ["shortcuts"],
};

export class Desk {
  editor = null;
  #stage = byId("stage");
  #comment = byId("comment");
  #undone = [];
  #done = [];

  /** The page adds its own `keys` and `actions`, "submit" among them, and hears of each edit. */
  constructor({ keys, actions, onEdit }) {
    this.onEdit = onEdit;
    this.keys = { ...KEYS, ...keys };
    this.actions = {
      undo: (_, { shiftKey }) =>
        shiftKey ? this.#travel(this.#undone, this.#done) : this.#travel(this.#done, this.#undone),
      comment: () => this.#openComment(),
      openLink: () => byId("paper-link")?.click(),
      guidelines: () => byId("guidelines").showModal(),
      shortcuts: () => byId("shortcuts").showModal(),
      ...actions,
    };
    document.addEventListener("keydown", (event) => this.#onKey(event));
    document.addEventListener("click", (event) => this.#onClick(event));
    this.#comment.addEventListener("input", onEdit);
  }

  get work() {
    return { content: this.editor.draft, comment: this.#comment.value };
  }

  show(task, work, { isReadOnly = false } = {}) {
    const onChange = (before, amend) => this.#record(before, amend);
    this.editor = new EDITORS[screenOf(task)](task, work?.content ?? null, onChange);
    this.editor.element.inert = this.#comment.readOnly = this.isReadOnly = isReadOnly;
    [this.#done, this.#undone] = [[], []];
    this.#comment.value = work?.comment ?? "";
    byId("comment-box").hidden = !this.#comment.value;
    for (const part of document.querySelectorAll("[data-kind]")) {
      part.hidden = part.dataset.kind !== screenOf(task);
    }
    this.#stage.replaceChildren(this.editor.element);
    this.#stage.dataset.item = task.id;
    byId("desk").hidden = false;
    if (!document.activeElement?.matches("select")) this.focus();
  }

  clear() {
    this.editor = null;
    this.#stage.replaceChildren();
    delete this.#stage.dataset.item;
    byId("desk").hidden = true;
  }

  /** Put other content in the editor, as one step that can be undone. */
  load(content) {
    const before = this.editor.draft;
    this.editor.restore(content);
    this.#record(before);
  }

  #record(before, amend) {
    if (!amend) this.#done.push(before);
    this.#undone = [];
    this.onEdit();
  }

  #travel(from, to) {
    if (!this.editor || !from.length) return;
    to.push(this.editor.draft);
    this.editor.restore(from.pop());
    this.onEdit();
  }

  #openComment() {
    if (!this.editor) return;
    byId("comment-box").hidden = false;
    this.#comment.focus();
    this.#comment.scrollIntoView({ block: "center" });
  }

  focus() {
    this.#stage.focus({ preventScroll: true });
  }

  #run([name, value], event) {
    const editing = this.isReadOnly ? undefined : this.editor?.actions[name];
    (editing ?? this.actions[name])?.(value, event);
    if (editing && DECIDING.includes(name)) this.actions.submit();
  }

  #onClick(event) {
    const button = event.target.closest("button[data-action]");
    if (!button) return;
    // After a click, Enter must submit, and not press the same button again.
    if (event.detail > 0 || button.closest(".summary, .hint")) this.focus();
    if (event.detail > 1 && LEAVING.includes(button.dataset.action)) return;
    this.#run([button.dataset.action, button.dataset.value], event);
  }

  #onKey(event) {
    if (event.isComposing || document.querySelector("dialog[open]")) return;
    const binding = this.#bindingFor(event);
    if (!binding) return;
    event.preventDefault();
    if (!(event.repeat && [...LEAVING, "markOrStart"].includes(binding[0])))
      this.#run(binding, event);
  }

  #bindingFor(event) {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const withControl = event.ctrlKey || event.metaKey;
    if (event.target === this.#comment) {
      if (key === "Escape") this.focus();
      return key === "Enter" && withControl ? ["submit"] : null;
    }
    if (withControl) return key === "z" ? ["undo"] : null;
    if (event.altKey || event.target.closest("select, input, textarea")) return null;
    if (["Enter", " "].includes(key) && event.target.closest("a, button, summary")) return null;
    return this.editor?.keys[key] ?? this.keys[key];
  }
}
