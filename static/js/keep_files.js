// A browser empties file inputs when a form comes back with errors. So a form that has a file is
// sent from here, and only its messages are redrawn.

const form = document.querySelector("form[data-keeps-files]");
let isSending = false;

function showErrors(fresh) {
  for (const field of fresh.querySelectorAll("input[type=file], textarea")) {
    const kept = document.getElementById(field.id);
    for (const name of ["aria-invalid", "aria-describedby"]) {
      if (field.hasAttribute(name)) kept.setAttribute(name, field.getAttribute(name));
      else kept.removeAttribute(name);
    }
    field.replaceWith(kept);
  }
  form.replaceChildren(...fresh.childNodes);
  form.querySelector(".error, .errorlist")?.scrollIntoView({ block: "center" });
  (form.querySelector("[aria-invalid]") ?? form.querySelector("button")).focus({ preventScroll: true });
}

async function send(body) {
  const response = await fetch(form.action, { method: "POST", body, headers: { "X-Keeps-Files": "1" } });
  const onward = response.redirected ? response.url : response.headers.get("Location");
  if (onward) return location.assign(onward);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector("form[data-keeps-files]");
  if (!fresh) throw new Error(`The reply has status ${response.status}.`);
  showErrors(document.adoptNode(fresh));
}

form.addEventListener("submit", async (event) => {
  if (![...form.querySelectorAll("input[type=file]")].some((input) => input.files.length)) return;
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  form.ariaBusy = "true";
  // The browser shows any other reply, or a lost connection, in its usual way.
  await send(new FormData(form)).catch(() => form.submit());
  isSending = false;
  form.ariaBusy = null;
});

// With both text and a file given, the user must be able to take the file back.
form.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-clears-files]")) return;
  for (const input of form.querySelectorAll("input[type=file]")) input.value = "";
});
