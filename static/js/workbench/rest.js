// What the page says when it has no item to show.

import { actionButton, byId, el, plural } from "./dom.js";

const verb = (count, one, many) => (count === 1 ? one : many);

export function showRest(title, ...lines) {
  const paragraphs = lines.filter(Boolean).map((line) => el("p", {}, line));
  const fresh = el("div", {}, el("h2", {}, title), paragraphs);
  // Drawing the same again would take the focus from its buttons each time the queue is asked.
  if (!byId("rest").firstChild?.isEqualNode(fresh)) byId("rest").replaceChildren(fresh);
  byId("rest").hidden = false;
}

export function explainEmptyQueue({ round, outlook }) {
  if (round?.state === "failed") {
    return showRest(
      "You did not pass the qualification round",
      `You had ${round.percent}% right, and the pass mark is ${round.pass_percent}%.`,
      "A reviewer can let you try again.",
    );
  }
  if (round) {
    return showRest(
      "The qualification round is not ready",
      "This project begins with a round on gold items, and none is open yet. Ask a reviewer to open it.",
    );
  }
  const {
    held_by_others: held,
    skipped,
    of_other_kinds: other,
    awaiting_others: waiting,
  } = outlook;
  showRest(
    held || skipped || other
      ? "Nothing for you just now"
      : waiting
        ? "Your part is done"
        : "The queue is empty",
    held > 0 &&
      `${plural(held, "item")} ${verb(held, "is", "are")} in other people’s hands. Any that they leave will come to you.`,
    other > 0 && [
      `${plural(other, "item")} of the other task ${verb(other, "is", "are")} open. `,
      actionButton("bothKinds", "Take both tasks"),
    ],
    skipped > 0 && [
      `You skipped ${plural(skipped, "item")}. `,
      actionButton("unskip", "Bring back skipped items"),
    ],
    waiting > 0 &&
      `${plural(waiting, "item")} that you answered ${verb(waiting, "needs", "need")} another person’s answer.`,
    "New items appear here by themselves.",
  );
}

export function showRound(round, hasJustPassed) {
  const banner = byId("round");
  const isQualifying = round?.state === "qualifying";
  banner.hidden = !isQualifying && !hasJustPassed;
  banner.classList.toggle("success", hasJustPassed);
  banner.textContent = isQualifying
    ? `Qualification round: ${round.size - round.left} of ${round.size} answered. ` +
      `There are no suggestions, and you need ${round.pass_percent}% right.`
    : "You passed the qualification round. From here on, your answers count.";
  byId("kind-choice").hidden = Boolean(round);
}
