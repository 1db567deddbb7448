// The pages work without this script. It adds the keys.

// A reload then asks for the page, instead of offering to send the form again.
history.replaceState(null, "", location.href);

addEventListener("keydown", (event) => {
  const control = event.target;
  const typing = control.matches("input:not([type=checkbox]), select");
  const clicking = event.key === "Enter" && control.matches("button, a, summary");
  if (event.repeat && !typing) {
    // A key that is held down must not answer the items that follow.
    if (/^(\w|Enter)$/.test(event.key)) event.preventDefault();
    return;
  }
  if (typing || clicking || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}" i]`);
  if (target) {
    event.preventDefault();
    target.click();
  }
});

// "None" and the candidates exclude each other.
document.getElementById("answers")?.addEventListener("change", ({ target, currentTarget }) => {
  if (target.name !== "answer" || !target.checked) return;
  for (const box of currentTarget.querySelectorAll("input[name=answer]")) {
    if ((box.value === "NONE") !== (target.value === "NONE")) box.checked = false;
  }
});
