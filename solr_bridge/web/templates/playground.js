"use strict";
const STEP = 5;
const byId = (id) => document.getElementById(id);
const form = byId("form");
const EXAMPLE = {% include "example.json" %};
let shown = { question: "", stage: "", rows: [], count: 0 };
let opener = null;
const pending = {}; // For each route, so that opening a result never cancels a search.

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children); // Strings become text nodes, so markup in a passage stays text.
  return made;
}

function say(message, failed = false) {
  Object.assign(byId("status"), { textContent: message, className: failed ? "failed" : "faint" });
}

async function ask(route, body, show, fail) {
  pending[route]?.abort(); // The server then stops its work too.
  const { signal } = (pending[route] = new AbortController());
  let response, reply;
  try {
    response = await fetch(`playground/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
      signal,
    });
    reply = await response.json();
  } catch {
    if (!signal.aborted) fail("The server did not answer. Check that it is running.");
    return;
  }
  if (response.ok) show(reply);
  else fail(reply.message);
}

function bestStretch({ text, span }) {
  if (!span?.text) return text;
  return `${text.trimStart().startsWith(span.text) ? "" : "… "}${span.text}${text.trimEnd().endsWith(span.text) ? "" : " …"}`;
}

function hit(row, text, rank, ...facts) {
  const head = element("span", "facts", element("b", "", `${rank}.`), element("span", "id faint", row.id), ...facts);
  const excerpt = text.slice(0, 500).replaceAll("\n\n", " · ");
  const button = element("button", "hit", head, element("span", "text", excerpt));
  button.disabled = !("score" in row);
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
    byId("first").append(hit(first[index], first[index].text, rank));
    const score = element("span", "score", row.oversized ? "too long to read" : (row.score?.toFixed(3) ?? ""));
    byId("ours").append(hit(row, bestStretch(row), rank, move(row.was, rank), score));
  }
  byId("more").hidden = shown.count === rows.length;
  byId("orders").hidden = !rows.length;
  say(rows.length ? `Showing ${shown.count} of ${rows.length}.` : "Solr found nothing for these words.");
}

function explain(row, button) {
  const { question, stage, rows, first_stage } = shown;
  const chosen = { question, passage: row.text, first_stage, position: row.position };
  const open = (reply) => {
    closeExplanation();
    opener = button;
    button.setAttribute("aria-expanded", "true");
    byId("why-title").textContent = `Why ${row.id} scores ${row.score.toFixed(3)}`;
    byId("ranks").textContent = `${stage} rank ${row.was}, Parse Thicket rank ${rows.indexOf(row) + 1}, of ${rows.length}.`;
    byId("explanation").innerHTML = reply.html; // Escaped by the server, and the page's policy bars scripts.
    byId("why").hidden = false;
    byId("why-title").focus({ preventScroll: true });
    byId("why").scrollIntoView({ block: "nearest" });
  };
  ask("explain", chosen, open, (message) => {
    closeExplanation();
    say(message, true);
    byId("status").scrollIntoView({ block: "nearest" });
  });
}

function showResults(question, stage, { rows, first_stage, notices, blend }) {
  shown = { question, stage, rows, first_stage, count: 0 };
  pending.explain?.abort();
  closeExplanation();
  const blended = blend ? `, with ${Math.round(100 * blend)}% of ${stage}'s score` : "";
  byId("first-title").textContent = `${stage}'s order`;
  byId("ours-title").textContent = rows.some((row) => "score" in row) ? `Parse Thicket's order${blended}` : "Not re-ranked";
  byId("notices").replaceChildren(...notices.map((notice) => element("li", "", notice)));
  byId("first").replaceChildren();
  byId("ours").replaceChildren();
  showMore();
}

async function offerCollections() {
  const names = await (await fetch("playground/collections")).json();
  if (!names.length) return; // Solr does not list them to this user, who can still type a name.
  const choice = element("select", "", ...names.map((name) => new Option(name)));
  byId("collection").replaceWith(Object.assign(choice, { id: "collection" }));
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
  const stage = solr ? "Solr" : "BM25";
  const asked = solr ? { question, collection: byId("collection").value.trim() } : { question, passages };
  ask("compare", asked, (reply) => showResults(question, stage, reply), (message) => {
    showResults(question, stage, { rows: [], notices: [] });
    say(message, true);
  });
});
byId("example").addEventListener("click", () => {
  byId("question").value = EXAMPLE.question;
  byId("passages").value = EXAMPLE.passages.join("\n\n");
  form.source.value = "pasted";
  showSource();
  form.requestSubmit();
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
if (!form.querySelector("fieldset").hidden) offerCollections();
