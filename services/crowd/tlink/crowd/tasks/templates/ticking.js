// "None" and the candidates exclude each other.
addEventListener("change", ({ target }) => {
  if (!target.checked) return;
  for (const box of target.closest("[data-exclusive]")?.querySelectorAll("input") ?? []) {
    if ((box.value === "NONE") !== (target.value === "NONE")) box.checked = false;
  }
});
