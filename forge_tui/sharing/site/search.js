// Search and filters for the list. Items' text enters the page through text nodes alone.
"use strict";

const byId = (id) => document.getElementById(id);
const fold = (text) => text.normalize("NFKC").toLowerCase();
const CJK = /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;
const RUNS = /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+|[^\s\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af,?!"]+/g;
const SHOWN = 200;
const controls = ["query", "role", "scope", "current"].map(byId);
const [query, role, scope, current] = controls;

const items = [...document.querySelectorAll(".card")].map((card) => {
  const [fields, body] = WORDS[card.dataset.page];
  const title = fold(card.firstChild.textContent);
  return { card, title, fields: fold(fields), body: body.normalize("NFKC"), folded: fold(body) };
});

// What may stand for a word: itself, its English stem, or, as Chinese has no spaces, its pairs of characters.
function piecesOf(word) {
  if (!CJK.test(word)) return [word.replace(/(?<=[a-z]{4})(ing|ies|ed|es|s|y)$/, "")];
  return word.length < 3 ? [word] : Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2));
}

function worth(item, text) {
  return item.title.includes(text) ? 6 : item.fields.includes(text) ? 3 : item.folded.includes(text) ? 1 : 0;
}

// Every word must be there, or most of its pieces.
function score(item, words) {
  let total = 0;
  for (const { word, pieces } of words) {
    const found = pieces.map((piece) => worth(item, piece)).filter(Boolean);
    if (found.length * 2 <= pieces.length) return 0;
    total += worth(item, word) + found.reduce((sum, one) => sum + one) / pieces.length;
  }
  return item.card.classList.contains("current") ? total : total / 2;
}

function excerpt(item, words) {
  const found = words.flatMap(({ word, pieces }) => [word, ...pieces]).find((text) => item.folded.includes(text));
  if (!found) return "";
  const start = item.folded.indexOf(found), end = start + found.length;
  const line = document.createElement("p"), mark = document.createElement("mark");
  line.className = "excerpt";
  mark.textContent = item.body.slice(start, end);
  const before = item.body.slice(Math.max(0, start - 60), start), after = item.body.slice(end, end + 110);
  line.append(start > 60 ? before.replace(/^\w*/, "…") : before, mark);
  line.append(item.body.length > end + 110 ? after.replace(/\w*$/, "…") : after);
  return line;
}

function passes({ card }) {
  return (
    (!role.value || card.dataset.role === role.value) &&
    (!scope.value || card.dataset.scopes.split("\n").includes(scope.value)) &&
    (!current.checked || card.classList.contains("current"))
  );
}

function update() {
  const words = (fold(query.value).match(RUNS) || []).map((word) => ({ word, pieces: piecesOf(word) }));
  const narrowed = Boolean(words.length || role.value || scope.value || current.checked);
  const found = items
    .filter(passes)
    .map((item) => ({ item, score: words.length ? score(item, words) : 1 }))
    .filter((hit) => hit.score)
    .sort((one, other) => other.score - one.score);
  const shown = narrowed ? found.slice(0, words.length ? SHOWN : undefined) : [];
  const cards = document.createDocumentFragment();
  for (const { item } of shown) cards.appendChild(item.card.cloneNode(true)).lastChild.before(excerpt(item, words));
  byId("results").replaceChildren(cards);
  byId("results").hidden = !narrowed;
  byId("everything").hidden = narrowed;
  const count = `${found.length} item${found.length === 1 ? "" : "s"}`;
  const cut = narrowed && shown.length < found.length ? `; these are the best ${SHOWN}` : "";
  byId("count").textContent = narrowed && !found.length ? "Nothing matches. Try fewer words." : count + cut;
}

for (const control of controls) control.addEventListener("input", update);
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== query) {
    event.preventDefault();
    query.focus();
  }
});
addEventListener("pageshow", update); // Going back restores what was typed.
byId("filters").hidden = false;
