// A double click sends a form once. The server would carry it out only once anyway, but signing in
// changes the cookies between the two, and it would then answer that the form had expired.

const DOUBLE_CLICK_MS = 1500;
let last = {};

addEventListener("submit", (event) => {
  const { target: form, submitter, timeStamp } = event;
  if (form.method !== "post" || event.defaultPrevented) return;
  const isRepeat = last.form === form && last.submitter === submitter;
  if (isRepeat && timeStamp - last.timeStamp < DOUBLE_CLICK_MS) event.preventDefault();
  else last = { form, submitter, timeStamp };
});
addEventListener("pageshow", () => (last = {}));
