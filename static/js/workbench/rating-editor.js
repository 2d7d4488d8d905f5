// Rating each passage. A null in `draft.ratings` is one that this person has not rated.

import { overlap } from "./claims.js";
import { actionButton, announce, el, plural, same } from "./dom.js";
import { articleLine, modelBadge, originLine, paperLine } from "./source.js";
import { piecesOf } from "./words.js";

const CONTRADICTS = "X";
const CHOICES = ["1", "2", "3", "4", "5", CONTRADICTS];

const choiceOf = (rating) => rating && (rating.contradicts ? CONTRADICTS : String(rating.score));

function ratingOf(choice) {
  const contradicts = choice === CONTRADICTS;
  return { score: contradicts ? 2 : Number(choice), contradicts };
}

function claimInSentence({ sentences, sentence, claim }) {
  const { text } = sentences.find(({ id }) => id === sentence);
  const isClaimed = ({ start, end }) => claim.fragments.some((each) => overlap(each, [start, end]));
  return piecesOf(text, claim.fragments.flat()).map((piece) =>
    isClaimed(piece) ? el("mark", {}, piece.text) : piece.text,
  );
}

/** What each person gave one passage, for a reviewer. */
function othersLine(others, index) {
  const choices = others.map(({ content }) => choiceOf(content.ratings[index]));
  const differ = new Set(choices).size > 1;
  const given = others.map(({ name }, at) => el("span", {}, `${name} `, el("b", {}, choices[at])));
  return el(
    "div",
    { class: differ ? "others differ" : "others" },
    given,
    differ && el("i", {}, "differ"),
  );
}

export class RatingEditor {
  #current = 0;

  keys = {
    ...Object.fromEntries(CHOICES.map((choice) => [choice.toLowerCase(), ["rate", choice]])),
    " ": ["keep"],
    ArrowUp: ["step", -1],
    ArrowDown: ["step", 1],
  };

  actions = {
    rate: (choice, event) => {
      if (event.repeat) return;
      const row = event.type === "click" && event.target.closest("[data-row]");
      if (row) this.#current = Number(row.dataset.row);
      this.#rate(ratingOf(choice), { scroll: !row });
    },
    keep: () => this.#shown[this.#current] && this.#rate(this.#shown[this.#current]),
    step: (direction) => this.#goTo(this.#current + direction),
  };

  constructor(task, draft, onChange) {
    this.task = task;
    this.onChange = onChange;
    this.rows = task.passages.map((passage, index) => this.#row(passage, index));
    this.hint = el("p", { id: "hint", class: "hint" });
    this.element = el(
      "div",
      { class: "rating-editor" },
      el(
        "div",
        { class: "context" },
        articleLine(task),
        el("p", { class: "prose" }, claimInSentence(task)),
      ),
      el("div", { class: "claim" }, el("p", { class: "prose" }, task.claim.text), this.hint),
      el(
        "div",
        { class: "card sheet" },
        paperLine(task),
        el("ol", { class: "passages" }, this.rows),
      ),
    );
    this.draft = draft;
    this.#current = Math.max(0, this.#own.indexOf(null));
    this.#draw();
  }

  #row(passage, index) {
    const { text, section } = passage;
    const names = [...document.querySelectorAll("#scale b")].map((b) => b.textContent.slice(0, -1));
    const buttons = CHOICES.map((choice, at) =>
      actionButton("rate", [choice, el("small", {}, names[at])], null, {
        "data-value": choice,
        "aria-label": `${choice} ${names[at]}`,
        title: names[at],
        tabindex: -1,
      }),
    );
    const isNewSection = section !== this.task.passages[index - 1]?.section;
    const label = isNewSection && section;
    return el(
      "li",
      { "data-row": index },
      el("p", {}, label && el("span", { class: "section" }, label), text, originLine(passage)),
      el(
        "div",
        {},
        el("div", { class: "scale", role: "group", "aria-label": `Passage ${index + 1}` }, buttons),
        this.task.others?.length > 0 && othersLine(this.task.others, index),
      ),
    );
  }

  get #own() {
    return this.draft?.ratings ?? this.task.passages.map(() => null);
  }

  get #shown() {
    return this.#own.map(
      (rating, at) => rating ?? this.task.suggestion?.content.ratings[at] ?? null,
    );
  }

  get isSuggested() {
    return (
      same({ ratings: this.#shown }, this.task.suggestion?.content) && this.#own.includes(null)
    );
  }

  /** Scroll to the passage that the next key would rate. */
  reveal() {
    this.rows[this.#current].scrollIntoView({ block: "nearest" });
  }

  restore(draft) {
    const before = this.#own;
    this.draft = draft;
    const changed = this.#own.findIndex((rating, at) => !same(rating, before[at]));
    this.#goTo(changed < 0 ? this.#current : changed);
  }

  /** The answer, or null if something is left to do first. */
  finish() {
    const unrated = this.#shown.indexOf(null);
    if (unrated < 0) return { ratings: this.#shown };
    this.#goTo(unrated);
    this.#draw(`Passage ${unrated + 1} has no rating yet.`);
    return null;
  }

  #rate(rating, options) {
    const before = this.draft;
    this.draft = { ratings: this.#own.with(this.#current, rating) };
    // A reviewer starts with the agreed passages rated, and goes from one open passage to the next.
    const open = this.task.others ? this.#own.indexOf(null, this.#current) : -1;
    this.#goTo(open < 0 ? this.#current + 1 : open, options);
    this.onChange(before);
  }

  // The page does not move under a pointer, whose next click would then miss.
  #goTo(index, { scroll = true } = {}) {
    this.#current = Math.min(Math.max(index, 0), this.rows.length - 1);
    this.#draw();
    if (scroll) this.rows[this.#current].scrollIntoView({ block: "nearest" });
    announce(`Passage ${this.#current + 1}: ${this.task.passages[this.#current].text}`);
  }

  #draw(problem) {
    const [own, shown] = [this.#own, this.#shown];
    this.rows.forEach((row, index) => {
      row.setAttribute("aria-current", index === this.#current);
      row.classList.toggle("suggested", !own[index]);
      for (const button of row.querySelectorAll("button")) {
        button.setAttribute("aria-pressed", button.dataset.value === choiceOf(shown[index]));
      }
    });
    const left = own.filter((rating) => !rating).length;
    let hint = [left ? `${plural(left, "passage")} to rate` : "Every passage is rated."];
    if (left && this.task.suggestion) {
      hint = [
        modelBadge(this.task.suggestion),
        " Dashed scores are the model’s. Correct any that are wrong.",
      ];
    }
    this.hint.replaceChildren(...(problem ? [problem] : hint));
    this.hint.classList.toggle("urgent", Boolean(problem));
  }
}
