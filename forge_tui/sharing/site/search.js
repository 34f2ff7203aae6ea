// The list's search box and filters. Items' text enters the page through text nodes alone.
"use strict";

const byId = (id) => document.getElementById(id);
const SHOWN = 200;
const [query, role, scope, current] = ["query", "role", "scope", "current"].map(byId);
const CONTROLS = { q: query, role, scope, current }; // By their names in the address.
const cards = new Map([...document.querySelectorAll(".card")].map((card) => [card.dataset.page, card]));
const items = new Map(SEARCH.items.map((item) => [item.page, item]));

function excerpt(item, marks) {
  item.folded ??= fold(item.text);
  const found = marks.find((text) => item.folded.includes(text));
  if (!found) return "";
  const start = item.folded.indexOf(found), end = start + found.length;
  const line = document.createElement("p"), mark = document.createElement("mark");
  line.className = "excerpt";
  mark.textContent = item.text.slice(start, end);
  const before = item.text.slice(Math.max(0, start - 60), start), after = item.text.slice(end, end + 110);
  line.append(start > 60 ? before.replace(/^\w*/, "…") : before, mark);
  line.append(item.text.length > end + 110 ? after.replace(/\w*$/, "…") : after);
  return line;
}

function passes(item) {
  const card = cards.get(item.page);
  return (
    (!role.value || card.dataset.role === role.value) &&
    (!scope.value || card.dataset.scopes.split("\n").includes(scope.value)) &&
    (!current.checked || card.classList.contains("current"))
  );
}

function update() {
  const asked = query.value.trim();
  const narrowed = Boolean(asked || role.value || scope.value || current.checked);
  const listed = () => ({ found: [...cards.keys()].map((page) => items.get(page)).filter(passes), hasAll: true, marks: [] });
  const { found, hasAll, marks } = asked ? rank(asked, passes) : listed();
  const shown = narrowed ? found.slice(0, asked ? SHOWN : undefined) : [];
  const results = document.createDocumentFragment();
  for (const item of shown) results.appendChild(cards.get(item.page).cloneNode(true)).lastChild.before(excerpt(item, marks));
  byId("results").replaceChildren(results);
  byId("results").hidden = !narrowed;
  byId("everything").hidden = narrowed;
  const count = `${found.length} item${found.length === 1 ? "" : "s"}${hasAll ? "" : " with some of these words"}`;
  const cut = narrowed && shown.length < found.length ? `; these are the best ${SHOWN}` : "";
  byId("count").textContent = narrowed && !found.length ? "Nothing matches. Try other words." : count + cut;
}

function writeAddress() {
  const values = Object.entries(CONTROLS).map(([name, control]) => [name, control === current ? (current.checked ? "1" : "") : control.value]);
  const address = new URL(location.href);
  address.search = new URLSearchParams(values.filter(([, value]) => value));
  history.replaceState(null, "", address);
}

function readAddress() {
  const values = new URLSearchParams(location.search);
  for (const [name, control] of Object.entries(CONTROLS)) {
    if (control === current) current.checked = values.has(name);
    else control.value = values.get(name) || "";
  }
  update();
}

for (const control of Object.values(CONTROLS)) {
  control.addEventListener("input", () => {
    update();
    writeAddress();
  });
}
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== query) {
    event.preventDefault();
    query.focus();
  }
});
readAddress();
byId("filters").hidden = false;
