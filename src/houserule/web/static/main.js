// What the pages' attributes mean:
//   data-open  a button that loads a dialog      data-do    a button that posts its data-keys
//   data-post  a form that posts its fields      data-preview  a form that shows what would come of it as it changes
//   data-follow  a bar that shows how far its form's work has come
import { follow } from "./live.js";
import { morph } from "./morph.js";
import { get, post, postOnce } from "./requests.js";

const $ = (selector, within = document) => within.querySelector(selector);
const dialog = $("#dialog");
const TOAST_MS = 5000;
const TYPING_MS = 400;
const PROGRESS_MS = 500;
let toastTimer;
let previewTimer;
// Kept beside their elements, since a form's fields, which a GM names, shadow its properties.
const jobs = new WeakMap();
const newestPreviews = new WeakMap();

// Sentences mark what can be typed with backticks.
function paragraph(text, className = "") {
  const code = (textContent) => Object.assign(document.createElement("code"), { textContent });
  const element = Object.assign(document.createElement("p"), { className });
  element.append(...text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? code(part) : part)));
  return element;
}

function sentences({ lines = [], warnings = [] }) {
  return [...lines.map((line) => paragraph(line)), ...warnings.map((line) => paragraph(line, "warning"))];
}

function toast(paragraphs, failed = false) {
  const box = $("#toast");
  box.replaceChildren(...paragraphs);
  box.classList.toggle("failed", failed);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.replaceChildren(), TOAST_MS + 25 * box.textContent.length);
}

function show(html) {
  toast([]);
  dialog.innerHTML = html;
  if (!dialog.open) dialog.showModal();
  const form = $("form[data-preview]", dialog);
  const first = $(".body .field input", dialog);
  // A phone's keyboard would cover the odds, or the suggestions.
  (first?.type === "text" && !form && !first.closest(".field:has([data-fill])") ? first : $("#dialog-title")).focus();
  if (form) {
    recallStat(form);
    preview(form);
  }
}

function keysOf(form, submitter) {
  const data = new FormData(form);
  if (submitter?.name) data.append(submitter.name, submitter.value);
  return Object.fromEntries([...data.keys()].map((key) => [key, data.getAll(key).join(",")]));
}

// A sheet does not say which stat a skill goes with, so the phone remembers the last choice.
function statMemory(form) {
  const { skill, stat } = keysOf(form);
  return { place: skill && `stat of ${skill}`, skill, stat };
}

function recallStat(form) {
  const { place, skill, stat } = statMemory(form);
  if (!place || stat) return;
  const wanted = localStorage.getItem(place) ?? skill.toLowerCase().split(" ")[0];
  for (const input of form.querySelectorAll("[name=stat]")) input.checked = input.value === wanted;
}

async function preview(form) {
  const box = $(".preview", form);
  // Answers can arrive out of order, and the same keys can have new odds.
  const asked = Symbol();
  newestPreviews.set(form, asked);
  const missing = $(".field:has(:invalid) > :first-child", form);
  if (missing) return box.replaceChildren(paragraph(`Choose the ${missing.textContent.toLowerCase()} to see the odds.`));
  const answer = await post(form.dataset.preview, JSON.stringify(keysOf(form)));
  if (asked === newestPreviews.get(form)) morph(box, answer.html ?? "");
}

function previewAgain() {
  const form = dialog.open && $("form[data-preview]", dialog);
  if (form) preview(form);
}

function clearErrors(within) {
  for (const error of within.querySelectorAll("[data-refusal]")) error.remove();
  for (const input of within.querySelectorAll("[aria-invalid]")) {
    input.removeAttribute("aria-invalid");
    input.removeAttribute("aria-errormessage");
  }
}

// The sentence goes beside its field, or else in its form, or over the page if the form has gone.
function refuse(within, { error, key }) {
  if (!within?.getClientRects().length) return toast([paragraph(error)], true);
  clearErrors(within);
  const field = key ? $(`[data-key="${CSS.escape(key)}"]`, within) : null;
  const note = Object.assign(paragraph(error, "error"), { id: `refusal-${Date.now()}`, role: "alert" });
  note.dataset.refusal = "";
  (field || $("footer", within) || within).append(note);
  const folded = field?.closest("details");
  if (folded) folded.open = true;
  const input = field && $("input:checked, input:not([type=radio], [type=checkbox]), textarea", field);
  input?.setAttribute("aria-invalid", "true");
  input?.setAttribute("aria-errormessage", note.id);
  input?.focus();
  note.scrollIntoView({ block: "nearest" });
}

async function showProgress(source) {
  const bar = $("[data-follow]", source);
  bar?.removeAttribute("value");
  while (bar && jobs.has(source)) {
    const { share } = await get(bar.dataset.follow);
    if (share) bar.value = share;
    await new Promise((resume) => setTimeout(resume, PROGRESS_MS));
  }
}

// A live change can outrun the answer and give a button its next job, which must not wait for the last.
async function oneAtATime(source, ask) {
  const job = `${source.dataset.do} ${source.dataset.keys}`;
  if (jobs.get(source) === job) return null;
  jobs.set(source, job);
  source.ariaBusy = "true";
  showProgress(source);
  const answer = await ask();
  if (jobs.get(source) === job) jobs.delete(source);
  source.ariaBusy = jobs.has(source);
  return answer;
}

async function act(source, path, body) {
  const form = source.matches("form") ? source : null;
  const home = form ?? source.closest(".panel");
  const typed = () => JSON.stringify(keysOf(form));
  const sent = form && typed();
  const answer = await oneAtATime(source, () => postOnce(path, body));
  if (!answer) return;
  const place = source.dataset.answer && document.getElementById(source.dataset.answer);
  if (answer.error) {
    if (place && !form) return place.replaceChildren(paragraph(answer.error, "error"));
    return refuse(home, answer);
  }
  if (home) clearErrors(home);
  if (answer.link) return location.assign(answer.link);
  if (answer.dialog) return show(answer.dialog);
  if (dialog.contains(source)) dialog.close();
  if (form && typed() === sent && !("keep" in form.dataset)) form.reset();
  if (!place) return toast(sentences(answer));
  if ("html" in answer) place.innerHTML = answer.html;
  else place.replaceChildren(...sentences(answer));
}

function showTab(tab) {
  document.body.dataset.showing = tab;
  for (const button of document.querySelectorAll("[data-tab]")) button.ariaPressed = button.dataset.tab === tab;
  scrollTo(0, 0);
}

function tick(fieldset, names) {
  for (const box of fieldset.querySelectorAll("input")) box.checked ||= names.includes(box.value);
}

function fill(button) {
  const input = $("input", button.closest(".field"));
  input.value = button.dataset.fill;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

function selectLine(textarea, number) {
  const lines = textarea.value.split("\n");
  const end = lines.slice(0, number).join("\n").length;
  textarea.focus();
  textarea.setSelectionRange(end - (lines[number - 1] ?? "").length, end);
  textarea.scrollTop = (textarea.scrollHeight * (number - 4)) / lines.length;
}

function setTheme(theme) {
  if (theme) $("#dark").media = theme === "dark" ? "all" : "not all";
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const { open, do: path, keys, tab, line, all } = button.dataset;
  // The second half of a double tap may land on a button that the first half put there.
  if (event.detail > 1 && !tab) return event.preventDefault();
  if (open) {
    const answer = await get(open);
    if (answer.error) refuse(button.closest(".panel"), answer);
    else show(answer.html);
  } else if (path) act(button, path, keys);
  else if (tab) showTab(tab);
  else if (all) tick(button.closest("fieldset"), JSON.parse(all));
  else if (line) selectLine($("textarea", button.form), Number(line));
  else if ("fill" in button.dataset) fill(button);
  else if ("close" in button.dataset) dialog.close();
  else if (button.id === "theme") {
    localStorage.setItem("theme", matchMedia($("#dark").media).matches ? "light" : "dark");
    setTheme(localStorage.getItem("theme"));
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  const path = event.submitter?.dataset.post ?? form.dataset.post;
  if (!path) return;
  event.preventDefault();
  const { place, stat } = statMemory(form);
  if (place && stat) localStorage.setItem(place, stat);
  const file = $("[type=file]", form)?.files[0];
  if (file) act(form, `${path}?${new URLSearchParams({ ...keysOf(form), filename: file.name })}`, file);
  else if ("raw" in form.dataset) act(form, path, $("textarea", form).value);
  else act(form, path, JSON.stringify(keysOf(form, event.submitter)));
});

document.addEventListener("input", ({ target }) => {
  for (const button of target.closest(".field")?.querySelectorAll("[data-fill]") ?? []) {
    button.ariaPressed = button.dataset.fill === target.value;
  }
  if (!target.form?.dataset.preview || target.name === "dice") return;
  clearTimeout(previewTimer);
  previewTimer = setTimeout(preview, target.matches("textarea") ? TYPING_MS : 0, target.form);
});

document.addEventListener("keydown", (event) => {
  const line = $("#line");
  if (!line || dialog.open) return;
  if (event.key === "Escape") $("#answer").replaceChildren();
  if (event.key === "ArrowUp" && event.target === line) line.value = line.dataset.last ?? line.value;
  if (event.key === "Enter" && event.target === line) line.dataset.last = line.value;
  if (event.key === "/" && !event.target.matches("input, textarea")) {
    event.preventDefault();
    line.focus();
  }
});

setTheme(localStorage.getItem("theme"));
for (const form of document.querySelectorAll("form[data-preview]")) preview(form);
const live = $("#live");
if (live) follow(live.dataset.feed, $("#connection"), (html) => morph(live, html), previewAgain);
