// A textarea keeps only the words of rich text. Paste its HTML instead, cut down to the links.

const KEPT = new Set(["A", "P", "DIV", "H1", "H2", "H3", "H4", "UL", "OL", "LI", "BR", "SUP", "TABLE", "TR", "TD"]);

function simplified(html) {
  // A parsed document is inert: it runs no script and loads no image.
  const { body } = new DOMParser().parseFromString(html, "text/html");
  if (!body.querySelector("a[href]")) return null;
  for (const element of body.querySelectorAll("script, style")) element.remove();
  for (const element of body.querySelectorAll("*")) {
    if (!KEPT.has(element.tagName)) element.replaceWith(...element.childNodes);
    for (const name of element.getAttributeNames()) {
      if (name !== "href") element.removeAttribute(name);
    }
  }
  return body.innerHTML;
}

const field = document.querySelector("[data-keeps-links]");
field.addEventListener("paste", (event) => {
  const isAddress = /^\S+$/.test(event.clipboardData.getData("text/plain").trim());
  const html = !isAddress && simplified(event.clipboardData.getData("text/html"));
  if (!html) return;
  event.preventDefault();
  field.setRangeText(html, field.selectionStart, field.selectionEnd, "end");
});
