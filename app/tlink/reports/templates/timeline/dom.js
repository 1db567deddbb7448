"use strict";
// Small tools for building the page. The scripts in this folder are joined into one, in the order
// that views/page/render.py gives. Users' text only ever becomes text nodes.

const $ = (id) => document.getElementById(id);

/** make("p.quiet", "words", node). A child that is null, false or "" is left out. */
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  return fill(node, ...children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

function button(selector, label, onclick) {
  return Object.assign(make(`button${selector}`, label), { type: "button", onclick });
}

const number = (count) => count.toLocaleString("en");
const counted = (count, one, several = `${one}s`) => `${number(count)} ${count === 1 ? one : several}`;
const entries = (count) => counted(count, "entry", "entries");
const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);
const isSmall = () => getComputedStyle($("back")).display !== "none";

const TOAST_MS = 9000;
let toastTimer;

/** A failure stays until it is dismissed. */
function toast(children, isFailure = false) {
  const dismiss = () => fill($("toast"));
  clearTimeout(toastTimer);
  fill($("toast"), children, isFailure && button(".link", "Dismiss", dismiss));
  $("toast").className = isFailure ? "failed" : "";
  if (!isFailure) toastTimer = setTimeout(dismiss, TOAST_MS);
}

/** With `submit`, it is a form, which stays open and shows the message if that throws. */
function showDialog(title, content, submit, verb = "Save") {
  const dialog = $("dialog"), problem = Object.assign(make("p.problem"), { role: "alert" });
  const footer = make("footer", button("", submit ? "Cancel" : "Close", () => dialog.close()),
    submit && make("button.primary", verb));
  const form = make("form", Object.assign(make("h2", title), { id: "dialog-title" }), content, problem, footer);
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      if (await submit()) dialog.close();
    } catch (error) {
      problem.textContent = error.message;
    }
  };
  fill(dialog, form);
  if (!dialog.open) dialog.showModal();
}
