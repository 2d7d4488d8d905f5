// The lines that say where an item comes from, and whose marks are on it.

import { el } from "./dom.js";

const DATE = { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" };

const joined = (...parts) => parts.filter(Boolean).join(" · ");

export function articleLine({ article }) {
  return el("p", { class: "source" }, joined(article.publisher, article.title));
}

// Links come from other people's pages, so only those to the web are followed.
function linked(name, url, attributes = {}) {
  if (!/^https?:\/\//i.test(url ?? "")) return name;
  return el("a", { href: url, target: "_blank", rel: "noopener noreferrer", ...attributes }, name);
}

/** Where a passage that is no part of an abstract was found, and when. */
export function originLine({ source, url, retrieved_on: day, is_from_body: isFromBody, page }) {
  if (isFromBody) return el("small", { class: "origin" }, joined("Full text", page && `page ${page}`));
  const date = day && new Date(day).toLocaleDateString("en-GB", DATE);
  const name = linked(source || url, url);
  const when = date && `${name ? " · " : ""}retrieved ${date}`;
  return (name || when) && el("small", { class: "origin" }, name, when);
}

export function paperLine({ url, paper }) {
  const name = paper?.title || url || "Evidence";
  const link = linked(name, url, { id: "paper-link" });
  const details = joined(paper?.journal, paper?.year);
  const key = link !== name && [" ", el("kbd", {}, "O")];
  return el("p", { class: "source" }, link, details && ` · ${details}`, key);
}

export function modelBadge({ model, confidence }) {
  const title = `${model}, confidence ${Math.round(confidence * 100)}%`;
  return el("span", { class: "badge model", title }, "Model’s suggestion");
}
