// Keeps a page current while work goes on. As long as the page has an element with `data-busy`,
// it is fetched again, and each `[data-live][id]` element that changed is swapped for its new self.

const FIRST_PAUSE_MS = 700;
const LONGEST_PAUSE_MS = 4000;

const rendered = new Map([...regions(document)].map((region) => [region.id, signature(region)]));

function regions(root) {
  return root.querySelectorAll("[data-live][id]");
}

// CSRF tokens are masked anew in each response, and are no reason to redraw.
function signature(region) {
  return region.outerHTML.replaceAll(/name="csrfmiddlewaretoken" value="[^"]*"/g, "");
}

function isBeingEdited(region) {
  return [...region.querySelectorAll("textarea, input[type=text]")].some(
    (field) => field === document.activeElement || field.value !== field.defaultValue,
  );
}

function swap(region, fresh) {
  for (const opened of region.querySelectorAll("details[id][open]")) {
    fresh.querySelector(`#${CSS.escape(opened.id)}`)?.setAttribute("open", "");
  }
  region.replaceWith(fresh);
}

async function refresh() {
  const response = await fetch(location.href);
  if (response.redirected) return location.assign(response.url);
  // The page is gone, or no longer this person's to see. Reloading says so, and ends the polling.
  if ([403, 404].includes(response.status)) return location.reload();
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const fresh of regions(page)) {
    const region = document.getElementById(fresh.id);
    if (!region || rendered.get(fresh.id) === signature(fresh) || isBeingEdited(region)) continue;
    rendered.set(fresh.id, signature(fresh));
    swap(region, fresh);
  }
}

for (let pause = FIRST_PAUSE_MS; document.querySelector("[data-busy]"); ) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  pause = Math.min(pause * 1.05, LONGEST_PAUSE_MS);
  // A dropped connection is tried again on the next round.
  if (!document.hidden) await refresh().catch(() => {});
}
