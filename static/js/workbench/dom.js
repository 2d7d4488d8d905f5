// Text is only ever appended as text, so nothing in an article can become markup.

export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

/** A button that runs one of the desk's actions, and shows the key that does the same. */
export function actionButton(action, label, key, attributes = {}) {
  const hint = key && [" ", el("kbd", {}, key)];
  return el("button", { type: "button", "data-action": action, ...attributes }, label, hint);
}

export const byId = (id) => document.getElementById(id);

export const settings = JSON.parse(byId("settings").textContent);

export const screenOf = (task) => (task?.is_detection ? "detection" : task?.kind);

export function announce(text) {
  byId("announcer").textContent = text;
}

/** A message that stays until it is dismissed, or until another with the same key replaces it. */
export function alertUser(key, text, ...controls) {
  clearAlert(key);
  const dismiss = el("button", { type: "button", class: "link" }, "Dismiss");
  const notice = el("p", { class: "notice error", "data-key": key }, text, controls, dismiss);
  dismiss.addEventListener("click", () => notice.remove());
  byId("alerts").append(notice);
}

export function clearAlert(key) {
  byId("alerts").querySelector(`[data-key="${key}"]`)?.remove();
}

export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Compares JSON values whatever the order of their keys, which PostgreSQL does not keep. */
export function same(first, second) {
  if (!first || !second || typeof first !== "object") return first === second;
  const keys = Object.keys(first);
  return (
    keys.length === Object.keys(second).length && keys.every((key) => same(first[key], second[key]))
  );
}
