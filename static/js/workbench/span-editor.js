// Marking the claims of one link. While `draft` is null, the model's suggestion is shown.

import { overlap, touches, withFragments } from "./claims.js";
import { announce, same } from "./dom.js";
import { followPointer } from "./span-pointer.js";
import { SpanView } from "./span-view.js";
import { Words } from "./words.js";

const START = 0;
const END = 1;
const MOVES = {
  ArrowLeft: ["step", -1],
  ArrowRight: ["step", 1],
  ArrowUp: ["clauseEdge", -1],
  ArrowDown: ["clauseEdge", 1],
  Home: ["sentenceEdge", -1],
  End: ["sentenceEdge", 1],
};

export class SpanEditor {
  #anchor = null; // Where the selection began.
  #isJoining = false; // The next mark is a fragment of the chosen claim.
  #chosen = null; // `{claim, fragment}`: the indexes of the fragment whose edges move.
  #cursor;

  keys = {
    " ": ["markOrStart"],
    f: ["fragment"],
    Escape: ["cancel"],
    q: ["startLeft"],
    w: ["startRight"],
    e: ["endLeft"],
    r: ["endRight"],
    Delete: ["removeFragment"],
    Backspace: ["removeFragment"],
    n: ["noClaim"],
    p: ["noPaper"],
    ...Object.fromEntries(Object.keys(MOVES).map((key) => [key, ["move", key]])),
    ...Object.fromEntries([..."123456789"].map((digit) => [digit, ["chooseClaim", digit]])),
  };

  actions = {
    move: (key, { shiftKey }) => this.#move(MOVES[key], shiftKey),
    markOrStart: () => this.#markOrStart(),
    fragment: () => {
      this.join();
      this.#markOrStart();
    },
    armFragment: () => {
      this.#isJoining = !this.#isJoining;
      this.#draw();
    },
    cancel: () => this.cancel(),
    startLeft: () => this.#nudge(START, -1),
    startRight: () => this.#nudge(START, 1),
    endLeft: () => this.#nudge(END, -1),
    endRight: () => this.#nudge(END, 1),
    chooseClaim: (number) => this.#chooseClaim(number - 1),
    removeClaim: (index) => this.#edit(this.#claims.toSpliced(Number(index), 1)),
    removeFragment: () => this.#chosen && this.#replaceFragment(),
    noClaim: () => this.#edit([]),
    noPaper: () => this.#edit([], { noPaper: true }),
  };

  constructor(task, draft, onChange) {
    this.task = task;
    this.onChange = onChange;
    this.words = new Words(task);
    this.view = new SpanView(task, this.words);
    this.element = this.view.element;
    this.#cursor = Math.max(0, this.words.within(task.sentence)[START]);
    followPointer(this, this.view.text);
    this.restore(draft);
  }

  get content() {
    return this.draft ?? this.task.suggestion?.content ?? null;
  }

  get isSuggested() {
    return !this.draft && Boolean(this.task.suggestion);
  }

  get #claims() {
    return this.content?.claims ?? [];
  }

  get #chosenClaim() {
    return this.#claims[this.#chosen?.claim];
  }

  restore(draft) {
    this.draft = draft;
    this.#choose(this.#claims.length - 1);
    this.cancel();
  }

  /** The answer, or null if something is left to do first. */
  finish() {
    if (this.#anchor !== null) this.mark();
    else if (this.content) return this.content;
    else this.#draw("Mark the claim first, or say that there is none.");
    return null;
  }

  cancel() {
    this.#anchor = null;
    this.#isJoining = false;
    this.#draw();
  }

  join() {
    this.#isJoining = Boolean(this.#chosen);
  }

  select(from, to) {
    this.#anchor = from;
    this.#cursor = this.words.near(to, from);
    this.#draw();
  }

  preview(position) {
    if (this.#anchor !== null) this.select(this.#anchor, position);
  }

  /** A click or a tap: it ends a selection, chooses another fragment, or starts a selection. */
  pick(position) {
    if (this.#anchor !== null) {
      this.select(this.#anchor, position);
      return this.mark();
    }
    this.#cursor = position;
    if (this.#isJoining || !this.#chooseUnderCursor()) this.#anchor = position;
    this.#draw();
  }

  mark() {
    const { sentence, fragments } = this.#selection();
    const [fragment] = fragments;
    if (this.#isJoining && this.#chosenClaim) {
      if (this.#chosenClaim.sentence !== sentence) {
        this.cancel();
        return this.#draw("A claim’s fragments lie in one sentence. Mark this as its own claim.");
      }
      return this.#setFragments([...this.#chosenClaim.fragments, fragment], fragment);
    }
    // Marking over the model's claim corrects it. A person's own claims may overlap.
    const isReplaced = (claim) =>
      same(claim, { sentence, fragments }) ||
      (this.isSuggested && touches(claim, sentence, fragment));
    this.#edit([...this.#claims.filter((claim) => !isReplaced(claim)), { sentence, fragments }]);
  }

  /** Says whether it moved. The later steps of one drag `amend` the first, for undo. */
  moveEdge(edge, position, amend = false) {
    const claim = this.#chosenClaim;
    const old = claim.fragments[this.#chosen.fragment];
    const [first, last] = this.words.within(claim.sentence, old);
    if (first < 0) return false;
    const wanted = this.words.near(position, first);
    this.#cursor = edge === START ? Math.min(wanted, last) : Math.max(wanted, first);
    const moved = old.with(edge, this.words.fragment(this.#cursor, this.#cursor)[edge]);
    if (same(moved, old)) return false;
    this.#replaceFragment(moved, amend);
    return true;
  }

  #nudge(edge, direction) {
    const claim = this.#chosenClaim;
    if (!claim) return;
    const edges = this.words.within(claim.sentence, claim.fragments[this.#chosen.fragment]);
    this.moveEdge(edge, edges[edge] + direction);
  }

  #move([way, direction], isSelecting) {
    if (isSelecting) this.#anchor ??= this.#cursor;
    const position = this.words[way](this.#cursor, direction);
    if (this.#anchor === null) {
      this.#cursor = position;
      if (!this.#isJoining) this.#chooseUnderCursor();
      this.#draw();
    } else {
      this.select(this.#anchor, position);
    }
    announce(this.words.at(this.#cursor).text);
  }

  #markOrStart() {
    if (this.#anchor === null) this.select(this.#cursor, this.#cursor);
    else this.mark();
  }

  #selection() {
    if (this.#anchor === null) return null;
    const { sentence } = this.words.at(this.#anchor);
    return { sentence, fragments: [this.words.fragment(this.#anchor, this.#cursor)] };
  }

  #choose(claim, around) {
    const fragments = this.#claims[claim]?.fragments;
    const fragment = around ? fragments?.findIndex((each) => overlap(each, around)) : 0;
    this.#chosen = fragments ? { claim, fragment } : null;
  }

  #chooseClaim(index) {
    const claim = this.#claims[index];
    if (!claim) return;
    this.#choose(index);
    this.cancel();
  }

  /** Says whether the choice changed. Where claims overlap, the chosen one stays. */
  #chooseUnderCursor() {
    const { sentence, start, end } = this.words.at(this.#cursor);
    const isUnder = (claim) => claim && touches(claim, sentence, [start, end]);
    const before = this.#chosen;
    const claim = isUnder(this.#chosenClaim) ? before.claim : this.#claims.findIndex(isUnder);
    if (claim >= 0) this.#choose(claim, [start, end]);
    return !same(before, this.#chosen);
  }

  #replaceFragment(fragment, amend) {
    const others = this.#chosenClaim.fragments.toSpliced(this.#chosen.fragment, 1);
    this.#setFragments(fragment ? [...others, fragment] : others, fragment, amend);
  }

  #setFragments(fragments, around, amend) {
    const { claim } = this.#chosen;
    const sentence = this.task.sentences.find(({ id }) => id === this.#chosenClaim.sentence);
    const claims = withFragments(this.#claims, claim, fragments, sentence?.text ?? "");
    this.#edit(claims, { choice: fragments.length ? [claim, around] : undefined, amend });
  }

  #edit(claims, { choice = [claims.length - 1], noPaper = false, amend = false } = {}) {
    const before = this.draft;
    this.draft = { claims, no_paper: noPaper };
    this.#choose(...choice);
    this.cancel();
    announce(this.view.summary.querySelector("[aria-pressed=true], .no-claim").textContent);
    this.onChange(before, amend);
  }

  #draw(problem) {
    this.view.draw({
      content: this.content,
      isSuggested: this.isSuggested,
      chosen: this.#chosen,
      cursor: this.#cursor,
      selection: this.#selection(),
      isJoining: this.#isJoining,
      problem,
    });
  }
}
