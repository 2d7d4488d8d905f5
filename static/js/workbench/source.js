// The lines that say where an item comes from, and whose marks are on it.

import { el } from "./dom.js";

const joined = (...parts) => parts.filter(Boolean).join(" · ");

export function articleLine({ article }) {
  return el("p", { class: "source" }, joined(article.publisher, article.title));
}

export function paperLine({ url, paper }) {
  const name = paper?.title || url || "Evidence";
  // Links come from other people's pages, so only those to the web are followed.
  const link = /^https?:\/\//i.test(url ?? "")
    ? el("a", { id: "paper-link", href: url, target: "_blank", rel: "noopener noreferrer" }, name)
    : name;
  const details = joined(paper?.journal, paper?.year);
  const key = link !== name && [" ", el("kbd", {}, "O")];
  return el("p", { class: "source" }, link, details && ` · ${details}`, key);
}

export function modelBadge({ model, confidence }) {
  const title = `${model}, confidence ${Math.round(confidence * 100)}%`;
  return el("span", { class: "badge model", title }, "Model’s suggestion");
}
