"use strict";
const STEP = 5;
const byId = (id) => document.getElementById(id);
const form = byId("form");
let shown = { question: "", rows: [], count: 0 };
let opener = null;
let latest = 0; // Only the last request's reply is shown.

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children); // Strings become text nodes, so markup in a passage stays text.
  return made;
}

function say(message, failed = false) {
  Object.assign(byId("status"), { textContent: message, className: failed ? "failed" : "faint" });
}

async function ask(route, body, show) {
  const number = ++latest;
  try {
    const response = await fetch(`playground/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    const reply = await response.json();
    if (number !== latest) return;
    if (response.ok) show(reply);
    else say(reply.message, true);
  } catch {
    if (number === latest) say("The server did not answer. Check that it is running.", true);
  }
}

function hit(row, rank, ...facts) {
  const head = element("span", "facts", element("b", "", `${rank}.`), element("span", "id faint", row.id), ...facts);
  const excerpt = row.text.slice(0, 500).replaceAll("\n\n", " · ");
  const button = element("button", "hit", head, element("span", "text", excerpt));
  button.setAttribute("aria-controls", "why");
  button.setAttribute("aria-expanded", "false");
  button.addEventListener("click", () => explain(row, button));
  return element("li", "", button);
}

function move(from, to) {
  if (from === to) return "";
  return from > to ? element("span", "move up", `up from ${from}`) : element("span", "move down", `down from ${from}`);
}

function showMore() {
  const { rows, count } = shown;
  const first = [...rows].sort((a, b) => a.was - b.was);
  shown.count = Math.min(rows.length, count + STEP);
  for (let index = count; index < shown.count; index++) {
    const [row, rank] = [rows[index], index + 1];
    byId("first").append(hit(first[index], rank));
    byId("ours").append(hit(row, rank, move(row.was, rank), element("span", "score", row.score.toFixed(3))));
  }
  byId("more").hidden = shown.count === rows.length;
  byId("orders").hidden = !rows.length;
  say(rows.length ? `Showing ${shown.count} of ${rows.length}.` : "Solr found nothing for these words.");
}

function explain(row, button) {
  ask("explain", { question: shown.question, passage: row.text }, (reply) => {
    closeExplanation();
    opener = button;
    button.setAttribute("aria-expanded", "true");
    byId("why-title").textContent = `Why ${row.id} scores ${row.score.toFixed(3)}`;
    byId("explanation").innerHTML = reply.html; // Escaped by the server, and the page's policy bars scripts.
    byId("why").hidden = false;
    byId("why-title").focus({ preventScroll: true });
    byId("why").scrollIntoView({ block: "nearest" });
  });
}

function closeExplanation() {
  byId("why").hidden = true;
  opener?.setAttribute("aria-expanded", "false");
}

function backToResult() {
  if (byId("why").hidden) return;
  closeExplanation();
  opener.focus();
}

function showSource() {
  for (const source of ["pasted", "solr"]) byId(source).hidden = form.source.value !== source;
  byId("collection").required = form.source.value === "solr";
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const question = byId("question").value;
  const solr = form.source.value === "solr";
  const passages = byId("passages").value.split(/\n\s*\n/).map((text) => text.trim()).filter(Boolean);
  say("Reading the passages…");
  ask("compare", solr ? { question, collection: byId("collection").value.trim() } : { question, passages }, (rows) => {
    shown = { question, rows, count: 0 };
    closeExplanation();
    byId("first-title").textContent = solr ? "Solr's order" : "BM25's order";
    byId("first").replaceChildren();
    byId("ours").replaceChildren();
    showMore();
  });
});
form.addEventListener("change", showSource);
byId("more").addEventListener("click", () => {
  const next = shown.count;
  showMore();
  if (byId("more").hidden) byId("ours").children[next].firstChild.focus();
});
byId("close").addEventListener("click", backToResult);
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  if (event.key === "Escape") backToResult();
});
showSource();
