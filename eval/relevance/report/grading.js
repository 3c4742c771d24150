"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
// Every passage to grade, in order: each question's pool after the last one's.
const pairs = data.questions.flatMap((question, number) => question.pool.map((pair) => ({ ...pair, number })));
const EXCERPT = 200;

// Each grade has a key of its own, so two tabs cannot overwrite each other's work.
const unsaved = new Map();
let undownloaded = false;

function recall(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    return localStorage.getItem(`thicket:${key}`) ?? "";
  } catch {
    return "";
  }
}

function keep(key, value) {
  try {
    if (value) localStorage.setItem(`thicket:${key}`, value);
    else localStorage.removeItem(`thicket:${key}`);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

const gradeOf = (pair) => recall(pair.key);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const firstUngraded = (candidates) => candidates.find((pair) => !gradeOf(pair)) ?? candidates[0];
const poolOf = (number) => pairs.filter((pair) => pair.number === number);

let current = pairs[recall(data.page)] ?? firstUngraded(pairs);
let revealed = false;

// Users' text only ever becomes a text node.
function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function row(action, ...children) {
  const button = element("button", "", ...children);
  button.addEventListener("click", action);
  return element("li", "", button);
}

const excerpt = (text) => element("span", "excerpt", text.slice(0, EXCERPT).replace(/([^\s.?!:])\n\n/, "$1: "));

function aboutQuestion({ searches, change }) {
  const moved = change ? `${Math.max(1, Math.round(100 * change))}% changed` : "unchanged";
  return `asked ${counted(searches, "time")}, ${moved}`;
}

function column(order, side, other, pool) {
  const rows = order.passages.map((passage, rank) => {
    const pair = pool.find((each) => each.passage === passage);
    const there = other.passages.indexOf(passage);
    return row(
      () => go(pair),
      element("span", "rank", rank + 1),
      excerpt(data.passages[passage].text),
      element("span", "move", !revealed ? "" : there < 0 ? "only here" : `${there + 1} there`),
      element("span", `grade grade-${gradeOf(pair)}`, gradeOf(pair)),
    );
  });
  const list = rows.length ? element("ol", "", ...rows) : element("p", "", "No results.");
  return element("section", "", element("h3", "", revealed ? order.system : `Order ${"AB"[side]}`), list);
}

function notice(finished) {
  if (unsaved.size) return "This browser does not keep your grades. Download them before you leave the page.";
  if (revealed) return "Grading is off while the systems are named. Press r to go on.";
  return finished ? "Everything is graded. Press d to download the grades." : "";
}

function draw() {
  const question = data.questions[current.number];
  const pool = poolOf(current.number);
  const passage = data.passages[current.passage];
  const graded = data.questions.map((each) => each.pool.filter(gradeOf).length);
  const whole = data.questions.filter((each, number) => graded[number] === each.pool.length).length;
  data.questions.forEach((each, number) => {
    const button = byId("questions").children[number].firstChild;
    button.classList.toggle("done", graded[number] === each.pool.length);
    button.setAttribute("aria-current", number === current.number);
    button.lastChild.textContent = `${graded[number]}/${each.pool.length} · ${aboutQuestion(each)}`;
  });
  const total = graded.reduce((sum, count) => sum + count);
  byId("progress").textContent = `${counted(total, "grade")}; ${whole} of ${counted(graded.length, "question")} done`;
  byId("download").disabled = !total;
  byId("notice").textContent = notice(whole === graded.length);
  byId("about").textContent = `Question ${current.number + 1}, ${aboutQuestion(question)}`;
  byId("place").textContent = `Passage ${pool.indexOf(current) + 1} of ${pool.length}: ${passage.id}`;
  for (const [id, text] of [["question", question.text], ["passage", passage.text]]) {
    if (byId(id).textContent !== text) Object.assign(byId(id), { textContent: text, scrollTop: 0 });
  }
  for (const button of byId("grades").children) {
    button.disabled = revealed;
    if (button.dataset.grade) button.setAttribute("aria-pressed", button.dataset.grade === gradeOf(current));
  }
  byId("orders").replaceChildren(
    ...question.orders.map((order, side) => column(order, side, question.orders[1 - side], pool)),
  );
  byId("reveal").setAttribute("aria-pressed", revealed);
  byId("hide").setAttribute("aria-pressed", byId("orders").hidden);
}

function go(pair) {
  current = pair ?? current;
  keep(data.page, String(pairs.indexOf(current)));
  draw();
  // On a narrow screen the list lies below the passage, which must stay in view.
  if (innerWidth > 760) byId("questions").children[current.number].scrollIntoView({ block: "nearest" });
  byId("passage").focus({ preventScroll: true }); // So that the space bar scrolls it.
}

const step = (by) => go(pairs[pairs.indexOf(current) + by]);
const toQuestion = (number) => go(firstUngraded(poolOf(number)));

function grade(value) {
  if (revealed) return;
  keep(current.key, value);
  undownloaded = true;
  if (!value) return go(current);
  // The rest of this question first, since a question counts best when it is whole.
  const later = pairs.slice(pairs.indexOf(current) + 1);
  const sameQuestion = later.filter((pair) => pair.number === current.number);
  go([...sameQuestion, ...poolOf(current.number), ...later, ...pairs].find((pair) => !gradeOf(pair)));
}

function download() {
  const rows = pairs
    .filter(gradeOf)
    .map((pair) => `${data.questions[pair.number].cell},${data.passages[pair.passage].cell},${gradeOf(pair)}\r\n`);
  if (!rows.length) return;
  const href = URL.createObjectURL(new Blob([data.header, ...rows], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "grades.csv" }).click();
  undownloaded = false;
}

function reveal() {
  revealed = !revealed;
  go(current);
}

function hideOrders() {
  byId("orders").hidden = !byId("orders").hidden;
  go(current);
}

const actions = { x: () => grade(""), d: download, r: reveal, o: hideOrders };
for (const value of "012") actions[value] = () => grade(value);
const moves = {};
moves.j = moves.arrowdown = () => step(1);
moves.k = moves.arrowup = () => step(-1);
moves.n = moves.arrowright = () => toQuestion(current.number + 1);
moves.p = moves.arrowleft = () => toQuestion(current.number - 1);

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  // A key that is held down must not grade passages that nobody has read.
  const action = moves[key] ?? (event.repeat ? undefined : actions[key]);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
addEventListener("storage", draw);
addEventListener("beforeunload", (event) => unsaved.size && undownloaded && event.preventDefault());
for (const button of byId("grades").children) button.addEventListener("click", () => grade(button.dataset.grade));
byId("download").addEventListener("click", download);
byId("reveal").addEventListener("click", reveal);
byId("hide").addEventListener("click", hideOrders);
byId("questions").append(
  ...data.questions.map((each, number) => row(() => toQuestion(number), excerpt(each.text), element("small", ""))),
);
go(current);
