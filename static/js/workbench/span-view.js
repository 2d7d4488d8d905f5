// Draws the span editor. The words are built once, and after that only their classes change.

import { claimText, overlap, touches } from "./claims.js";
import { actionButton, el } from "./dom.js";
import { articleLine, modelBadge, paperLine } from "./source.js";

const HUES = 3;
const WORDING = {
  link: {
    none: "The link has no claim.",
    ask: "Mark the words that the link vouches for.",
    check: " Accept it, move its edges, or mark over it.",
  },
  story: {
    none: "It reports nothing from this paper.",
    ask: "Mark what this sentence says that the paper found or did.",
    check: " Accept it, move its edges, or mark over it.",
  },
  detection: {
    none: "No claim worth checking.",
    ask: "Does this sentence make a claim worth checking?",
    check: " Confirm it, reject it, or trim the claim.",
  },
};

export class SpanView {
  constructor(task, words) {
    this.task = task;
    this.words = words;
    this.wording = task.is_detection ? WORDING.detection : (WORDING[task.origin] ?? WORDING.link);
    this.nodes = new Map(words.pieces.map((piece) => [piece, this.#pieceNode(piece)]));
    this.handles = [0, 1].map((edge) => el("span", { class: "handle", "data-edge": edge }));
    this.text = el(
      "p",
      { class: "marking" },
      task.sentences.flatMap((each) => this.#sentence(each)),
    );
    this.summary = el("div", { class: "summary" });
    this.hint = el("p", { id: "hint", class: "hint" });
    this.tools = this.#tools();
    this.element = el(
      "div",
      { class: "span-editor" },
      el("div", { class: "card sheet" }, articleLine(task), this.text, this.#linkLine()),
      this.hint,
      this.summary,
      this.tools,
    );
  }

  #pieceNode(piece) {
    const links = this.task.links.filter(
      (link) =>
        link.sentence === piece.sentence &&
        overlap([link.start, link.end], [piece.start, piece.end]),
    );
    const link = links.some((each) => each.is_asked) ? "asked" : links.length > 0 && "other";
    return el("span", { "data-word": piece.position, "data-link": link }, piece.text);
  }

  #sentence({ id, text }) {
    const pieces = this.words.pieces.filter((piece) => piece.sentence === id);
    const role = id === this.task.sentence ? "own" : "neighbour";
    return el(
      "span",
      { class: `sentence ${role}` },
      pieces.length ? pieces.map((piece) => this.nodes.get(piece)) : text,
    );
  }

  #linkLine() {
    if (this.task.is_detection) return null;
    const links = this.task.links.filter((link) => link.sentence === this.task.sentence);
    const number = links.findIndex((link) => link.is_asked) + 1;
    const line = paperLine(this.task);
    if (this.task.origin === "story") {
      line.prepend("This sentence has no link. It seems to report ");
      return line;
    }
    if (this.task.origin !== "link") {
      if (!this.task.paper && !this.task.url)
        return el("p", { class: "source" }, "The words in bold point to a paper that is not known yet.");
      line.prepend("The words in bold point to ");
      return line;
    }
    line.prepend(
      links.length > 1 ? `Link ${number} of ${links.length} leads to ` : "The link leads to ",
    );
    return line;
  }

  #tools() {
    const nudge = (action, arrow, key, label) =>
      actionButton(action, arrow, key, { "aria-label": label, "data-needs-claim": "" });
    return el(
      "div",
      { class: "tools" },
      el(
        "span",
        { class: "tool-group" },
        nudge("startLeft", "←", "Q", "Move the start left"),
        "Start",
        nudge("startRight", "→", "W", "Move the start right"),
      ),
      el(
        "span",
        { class: "tool-group" },
        nudge("endLeft", "←", "E", "Move the end left"),
        "End",
        nudge("endRight", "→", "R", "Move the end right"),
      ),
      actionButton("armFragment", "Add fragment", "F", { "data-needs-claim": "" }),
      this.task.is_detection
        ? [actionButton("confirm", "A claim", "Y"), actionButton("reject", "Not a claim", "X")]
        : [actionButton("noClaim", "No claim", "N"), actionButton("noPaper", "No paper", "P")],
    );
  }

  draw(state) {
    this.element.classList.toggle("suggested", state.isSuggested);
    this.#drawWords(state);
    this.#drawSummary(state);
    const press = (action, on) =>
      this.tools.querySelector(`[data-action=${action}]`)?.setAttribute("aria-pressed", on);
    press("armFragment", state.isJoining);
    press("noClaim", state.content?.claims.length === 0 && !state.content.no_paper);
    press("noPaper", Boolean(state.content?.no_paper));
    for (const tool of this.tools.querySelectorAll("[data-needs-claim]"))
      tool.disabled = !state.chosen;
    this.hint.replaceChildren(...this.#hint(state));
    this.hint.classList.toggle("urgent", Boolean(state.problem));
  }

  #drawWords({ content, chosen, selection, cursor }) {
    const claims = content?.claims ?? [];
    for (const [piece, node] of this.nodes) {
      const extent = [piece.start, piece.end];
      const isIn = (claim) => claim && touches(claim, piece.sentence, extent);
      const owner = isIn(claims[chosen?.claim]) ? chosen.claim : claims.findIndex(isIn);
      node.className = owner < 0 ? "" : `marked hue-${owner % HUES}`;
      node.classList.toggle("shared", claims.filter(isIn).length > 1);
      node.classList.toggle("selected", Boolean(isIn(selection)));
      node.classList.toggle("cursor", piece.position === cursor);
    }
    const claim = !selection && claims[chosen?.claim];
    const edges = claim ? this.words.within(claim.sentence, claim.fragments[chosen.fragment]) : [];
    this.handles.forEach((handle, edge) => {
      const node = this.nodes.get(this.words.at(edges[edge]));
      if (!node) handle.remove();
      else if (handle.parentNode !== node) node.append(handle);
    });
  }

  #drawSummary({ content, chosen }) {
    const rows = (content?.claims ?? []).map((claim, index) => {
      const sentence = this.task.sentences.find(({ id }) => id === claim.sentence);
      const words = sentence ? claimText(claim, sentence.text) : "A claim in another sentence";
      const attributes = {
        "data-value": index + 1,
        class: "claim-text",
        "aria-pressed": String(index === chosen?.claim),
      };
      return el(
        "li",
        { class: `hue-${index % HUES}` },
        actionButton(
          "chooseClaim",
          [el("b", {}, index + 1), el("span", {}, words)],
          null,
          attributes,
        ),
        actionButton("removeClaim", "Remove", null, {
          class: "link small",
          "data-value": index,
          "aria-label": `Remove claim ${index + 1}`,
        }),
      );
    });
    const none = content?.no_paper ? "The link leads to no paper." : this.wording.none;
    const verdict = content ? el("p", { class: "no-claim" }, none) : "";
    this.summary.replaceChildren(rows.length ? el("ol", { class: "claims" }, rows) : verdict);
  }

  #hint({ problem, selection, isJoining, isSuggested, content }) {
    if (problem) return [problem];
    if (selection)
      return [
        "Now pick the last word. ",
        actionButton("cancel", "Cancel", "Esc", { class: "link" }),
      ];
    if (isJoining) return ["Pick the first word of the fragment."];
    if (isSuggested) return [modelBadge(this.task.suggestion), this.wording.check];
    return [content ? "Your answer" : this.wording.ask];
  }
}
