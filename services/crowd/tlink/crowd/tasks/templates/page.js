// The pages work without this script. It adds the keys, and keeps a press meant for one page
// from acting on the next.

// A reload then asks for the page, instead of offering to send the form again.
history.replaceState(null, "", location.href);

// Nobody reads an item this fast, and a double tap is over by then.
const SETTLING_MS = 450;
const GIVE_UP_MS = 8000;
const root = document.documentElement.classList;
const isChanging = () => root.contains("changing");

function sayIgnored() {
  if (document.getElementById("ignored")) return;
  const note = document.createElement("p");
  Object.assign(note, { id: "ignored", className: "warning", role: "status" });
  note.textContent = "You pressed again while the page was changing. Only the first press counted.";
  document.body?.append(note);
}

function ignore(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
  sayIgnored();
  // If this page is on its way out, the next one has to say it.
  if (sessionStorage.sent) sessionStorage.ignored = "yes";
}

if (sessionStorage.sent) {
  root.add("changing");
  const wasIgnored = sessionStorage.ignored;
  addEventListener("DOMContentLoaded", () => {
    if (wasIgnored) sayIgnored();
    setTimeout(() => root.remove("changing"), SETTLING_MS);
  });
}
sessionStorage.removeItem("sent");
sessionStorage.removeItem("ignored");

addEventListener("submit", () => {
  sessionStorage.sent = "yes";
  root.add("changing");
  setTimeout(() => root.remove("changing"), GIVE_UP_MS);
});

// A disabled button gets no click, but Undo may be disabled only until the next page is here.
addEventListener("pointerdown", (event) => isChanging() && event.target.closest("button") && ignore(event), true);
addEventListener("click", (event) => isChanging() && event.target.closest("button, label") && ignore(event), true);

addEventListener("keydown", (event) => {
  const control = event.target;
  const typing = control.matches("input:not([type=checkbox]), select");
  const clicking = event.key === "Enter" && control.matches("button, a, summary");
  const isAnswerKey = /^(\w|Enter)$/.test(event.key);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.repeat && !typing) {
    // A key that is held down must not answer the items that follow.
    if (isAnswerKey) event.preventDefault();
    return;
  }
  if (isChanging() && isAnswerKey) return ignore(event);
  if (typing || clicking) return;
  const target = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}" i]`);
  if (target) {
    event.preventDefault();
    target.click();
  } else if (/^\p{L}$/u.test(event.key)) {
    const box = document.getElementById("box");
    box?.focus();
    box?.setSelectionRange(box.value.length, box.value.length);
  }
});

{% include "ticking.js" %}
