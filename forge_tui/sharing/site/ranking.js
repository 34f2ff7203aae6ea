// Which items a query finds, in the order of the command `search`: see index/search.py.
"use strict";

const COUNTS = new Map(Object.entries(SEARCH.counts)); // Of each term: an item's number, its count, and so on.
const STEMS = new Map(Object.entries(SEARCH.stems));
const FILLERS = new Set(SEARCH.fillers);
const VOCABULARY = [...COUNTS.keys()];
const CJK = /[\u2e81-\uffff]/;
const WORDS = /(?:(?=[\u2e81-\uffff])[\p{L}\p{N}])+|(?:(?![\u2e81-\uffff])[\p{L}\p{N}])+(?:\+\+|#)?/gu;
const MAX_WORDS = 32;
const [HALF_SAID, UNSEEN_ITEMS] = [8, 3];

const fold = (text) => text.replace(/[\u00c0-\u024f]/g, (letter) => letter.normalize("NFD")[0]).toLowerCase();

// Chinese and Japanese have no spaces, so each pair of characters is a word.
function wordsOf(query) {
  const spaced = query.normalize("NFKC").replace(/(?<=[a-z])(?=[A-Z])/g, " ");
  const pairs = (run) => Array.from({ length: Math.max(1, run.length - 1) }, (_, at) => run.slice(at, at + 2));
  const typed = (fold(spaced).match(WORDS) || []).flatMap((word) => (CJK.test(word) ? pairs(word) : [word]));
  const telling = typed.filter((word) => !FILLERS.has(word) && (word.length > 1 || CJK.test(word)));
  return [...new Set(telling)].slice(0, MAX_WORDS);
}

// How many letters must be added, dropped, changed or swapped.
function distance(one, other) {
  const rows = [Array.from({ length: other.length + 1 }, (_, at) => at)];
  for (let i = 1; i <= one.length; i++) {
    const row = (rows[i] = [i]), above = rows[i - 1];
    for (let j = 1; j <= other.length; j++) {
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (one[i - 1] === other[j - 1] ? 0 : 1));
      const isSwap = i > 1 && j > 1 && one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1];
      if (isSwap) row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
    }
  }
  return rows[one.length][other.length];
}

// The terms that a word is, and those that it may be the start or a misspelling of.
function termsOf(word) {
  if (CJK.test(word)) return { own: [word], all: VOCABULARY.filter((term) => term.includes(word)) };
  let own = STEMS.get(word) || (COUNTS.has(word) ? [word] : []);
  if (!own.length) own = VOCABULARY.filter((term) => isStemOf(term, word));
  const starts = [word, ...own].filter((start) => start.length > 2);
  const slips = own.length || word.length < 4 ? 0 : word.length < 8 ? 1 : 2;
  const isNear = (term) => Math.abs(term.length - word.length) <= slips && distance(term, word) <= slips;
  const isMeant = (term) => own.includes(term) || starts.some((start) => term.startsWith(start));
  const misspelt = slips ? [...STEMS].flatMap(([spelling, terms]) => (isNear(spelling) ? terms : [])) : [];
  return { own, all: [...new Set([...VOCABULARY.filter((term) => isMeant(term) || (slips && isNear(term))), ...misspelt])] };
}

const isStemOf = (term, word) => term.length > 3 && word.length - term.length < 5 && word.startsWith(term);

function scoresOf(terms) {
  const counts = new Map();
  for (const entries of terms.map((term) => COUNTS.get(term))) {
    for (let at = 0; at < entries.length; at += 2) counts.set(entries[at], (counts.get(entries[at]) || 0) + entries[at + 1]);
  }
  const frequency = terms.reduce((most, term) => Math.max(most, COUNTS.get(term).length / 2), 1);
  const rarity = Math.log((SEARCH.items.length + UNSEEN_ITEMS) / frequency);
  return new Map([...counts].map(([number, count]) => [number, (rarity * count) / (count + HALF_SAID)]));
}

// By its id, or by a record's number: "ADR-3", "adr 0003" or "3".
function named(query) {
  const [, series, number] = query.trim().toUpperCase().match(/^([A-Z]*)[ _#-]*0*(\d+)$/) || [];
  const hasNumber = (item) => new RegExp(`(?:^|[ -])${series ? `${series}-` : ""}${number}$`).test(item.number);
  return SEARCH.items.filter((item) => item.id.toLowerCase() === query.trim().toLowerCase() || (number && hasNumber(item)));
}

// The items with all of the words, or else with any. Words in the title come first.
function rank(query, isWanted) {
  const exact = named(query).filter(isWanted);
  if (exact.length) return { found: exact, hasAll: true, marks: [] };
  const words = wordsOf(query).map((word) => ({ word, ...termsOf(word) }));
  const scores = words.map(({ all }) => scoresOf(all));
  const hits = SEARCH.items
    .map((item, number) => ({
      item,
      words: scores.filter((found) => found.has(number)).length,
      inTitle: words.filter(({ own }) => own.some((term) => item.title.includes(term))).length,
      score: scores.reduce((sum, found) => sum + (found.get(number) || 0), 0),
    }))
    .filter((hit) => hit.words && isWanted(hit.item))
    .sort((one, other) => other.inTitle - one.inTitle || other.score - one.score);
  const whole = hits.filter((hit) => hit.words === words.length);
  const rarestFirst = words.map((word, at) => ({ ...word, size: scores[at].size })).sort((a, b) => a.size - b.size);
  const marks = rarestFirst.flatMap(({ word, own }) => [word, ...own]);
  return { found: (whole.length ? whole : hits).map((hit) => hit.item), hasAll: whole.length > 0, marks };
}
