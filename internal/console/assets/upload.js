// The file stays in the browser until it is started. Each step sends it again with the settings so far.

import { fetchPage } from "./console.js";

const form = document.getElementById("upload");
const [problem, columns, plan, waiting] = ["problem", "columns", "plan", "waiting"].map((id) => document.getElementById(id));
let latest, suggested = "";

// send posts one step and shows its answer in a place, or what went wrong. It returns the response if that is a success.
async function send(step, place, doing) {
  latest?.abort();
  const { signal } = (latest = new AbortController());
  const body = new FormData(form);
  body.delete("file");
  body.append("file", form.file.files[0]); // last, so that the server can read it as it arrives
  complain("");
  waiting.textContent = doing;
  try {
    const { response, page } = await fetchPage(`/upload/${step}`, { method: "POST", body, signal });
    const error = page.getElementById("error");
    if (error) complain(error.textContent);
    else place?.replaceChildren(...page.querySelector("main").childNodes);
    waiting.textContent = "";
    return response.ok && response;
  } catch {
    if (signal.aborted) return false;
    waiting.textContent = "";
    complain("The file could not be sent. If it has changed since you chose it, choose it again. Otherwise check that Leadline is running.");
  }
}

function complain(text) {
  Object.assign(problem, { textContent: text, hidden: !text });
  if (text) problem.scrollIntoView({ block: "nearest" });
}

async function check(focus) {
  plan.replaceChildren();
  const read = await send("columns", columns, "Reading the file…");
  if (focus) document.getElementById(focus)?.focus();
  if (read) await send("plan", plan, "Working out the cost…");
}

function choose() {
  const [file] = form.file.files;
  if (!file) return;
  document.getElementById("chosen").textContent = file.name;
  if (form.source.value === suggested) form.source.value = suggested = file.name.replace(/\.[^.]*$/, "");
  columns.replaceChildren();
  if (file.size <= form.dataset.maxMb * 2 ** 20) return check();
  latest?.abort();
  plan.replaceChildren();
  waiting.textContent = "";
  complain(`This file is larger than ${form.dataset.maxMb} MB. Split it, and upload the parts.`);
}

// A column fills one field, so choosing it takes it from any other.
function correct(menu) {
  for (const other of columns.querySelectorAll("select")) if (other !== menu && other.value === menu.value) other.value = "";
  menu.name = menu.id;
  check(menu.id);
}

async function start(button) {
  if (!form.reportValidity()) return;
  button.disabled = form.inert = true;
  const started = await send("start", null, "Storing the leads…");
  if (started) location.assign(started.headers.get("Location"));
  else button.disabled = form.inert = false;
}

form.addEventListener("submit", (event) => event.preventDefault()); // Enter in a field must not spend money
form.file.addEventListener("change", choose);
form.file.addEventListener("cancel", choose); // all that a browser sends when the same file, perhaps edited, is chosen again
columns.addEventListener("change", ({ target }) => correct(target));
plan.addEventListener("click", ({ target }) => target.id === "start" && start(target));

// The whole page takes a drop, where a near miss would otherwise open the file.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    form.classList.toggle("dragging", type === "dragover");
    if (type === "drop" && event.dataTransfer.files.length && !form.inert) {
      form.file.files = event.dataTransfer.files;
      choose();
    }
  });
}

choose(); // a browser may have restored the last choice
