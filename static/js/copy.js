// A button with `data-copy` copies the value of the field that has that id.

// What there is to copy was just made by a POST. Reloading must not send that again.
if (document.querySelector("[data-copy]")) history.replaceState(null, "", location.href);

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    const field = document.getElementById(button.dataset.copy);
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    } catch {
      // Browsers withhold the clipboard from a page that is served without HTTPS.
      button.textContent = "Selected: copy it by keyboard";
    }
  });
}
