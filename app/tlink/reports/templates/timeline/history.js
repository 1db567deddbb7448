// Lists the decisions, any of which can be undone or redone.

const DECISIONS_AT_ONCE = 200;

function undoLast() {
  const last = session.history.findLast((each) => !each.undoneBy && each.by === data.by);
  return last ? attempt({ action: "undo", other: last.id }) : toast(["You have no decision to undo."]);
}

function historyItem({ id, words, by, at, undoneBy, lost }, count) {
  const toggle = async () => {
    const done = await attempt({ action: "undo", other: undoneBy ?? id });
    if (!done) return $("dialog").close();  // or it would cover the reason
    showHistory(count);
    [...$("dialog").querySelectorAll("li button")].find((each) => each.name === id)?.focus();
  };
  const moment = new Date(at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return make(undoneBy ? "li.undone" : "li",
    make("div", make("p", words), make("p.quiet", by && `${by}, `, moment), lost && make("p.problem", `Not applied: ${lost}.`)),
    Object.assign(button("", undoneBy ? "Redo" : "Undo", toggle), { name: id }));
}

function showHistory(count = DECISIONS_AT_ONCE) {
  const { history: all } = session;
  showDialog("Decisions", [
    make("p.quiet", `${counted(all.length, "decision")}, kept in ${data.file}.`),
    make("ol.history", all.slice(-count).reverse().map((each) => historyItem(each, count))),
    all.length > count && button(".link", "Show older ones", () => showHistory(count * 5)),
  ]);
}

$("show-history").onclick = () => showHistory();
