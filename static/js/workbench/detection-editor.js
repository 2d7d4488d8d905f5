// Saying whether a sentence that cites nothing makes a claim worth checking. It is the span editor
// with two keys that answer at once. They are not N, after which a habit of Enter would also
// answer the next item.

import { SpanEditor } from "./span-editor.js";

export class DetectionEditor extends SpanEditor {
  constructor(task, draft, onChange) {
    super(task, draft, onChange);
    delete this.keys.p;
    Object.assign(this.keys, { y: ["confirm"], x: ["reject"] });
    Object.assign(this.actions, { confirm: () => this.#confirm(), reject: this.actions.noClaim });
  }

  /** Keep what is selected or marked, and else mark the whole sentence. */
  #confirm() {
    this.finish();
    if (this.content?.claims.length) return;
    this.select(...this.words.within(this.task.sentence));
    this.mark();
  }
}
