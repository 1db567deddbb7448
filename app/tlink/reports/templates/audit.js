// Narrows the findings to one document. The address holds the choice, so it can be shared.
const choice = document.querySelector("#narrow select");

function narrow() {
  for (const kind of document.querySelectorAll("section.kind")) {
    let shown = 0;
    for (const finding of kind.querySelectorAll("li")) {
      finding.hidden = choice.value !== "" && finding.dataset.document !== choice.value;
      if (!finding.hidden) shown += 1;
    }
    kind.querySelector("output").value = choice.value ? `${shown.toLocaleString("en")} of ` : "";
    const rest = kind.querySelector("details");
    if (rest) rest.open = rest.querySelector("summary").hidden = choice.value !== "";
  }
}

choice.addEventListener("change", () => {
  const address = new URL(location);
  address.searchParams.set("document", choice.value);
  history.replaceState(null, "", address);
  narrow();
  document.getElementById("findings").scrollIntoView();
});

addEventListener("pageshow", () => {
  choice.value = new URL(location).searchParams.get("document") ?? "";
  if (choice.selectedIndex < 0) choice.value = "";
  narrow();
});
