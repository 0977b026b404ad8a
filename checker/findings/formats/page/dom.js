// Builds elements. Strings only ever become text nodes, never markup.
"use strict";
/* exported tag, shape, grouped, where, codeLine, excerpt, table */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {(text: string) => Results} */
const readResults = JSON.parse;
const results = readResults(byId("data").textContent ?? "");

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} name
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
function tag(name, classes, ...children) {
  const made = document.createElement(name);
  if (classes) made.className = classes;
  made.append(...children);
  return made;
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes))
    made.setAttribute(key, String(value));
  made.append(...children);
  return made;
}

/** @param {number} number */
function grouped(number) {
  return number.toLocaleString("en");
}

/** @param {Place} place */
function fileOf({ file = "" }) {
  const root = results.root.replace(/\/?$/, "/");
  return file.startsWith(root) ? file.slice(root.length) : file;
}

/** @param {Place} place */
function where(place) {
  return fileOf(place) + (place.line ? `:${place.line}` : "");
}

const tokenKinds = ["comment", "literal", "keyword"];
const tokens = new RegExp(
  [
    /(\/\/.*|\/\*.*?(?:\*\/|$))/,
    /("(?:\\.|[^"\\])*"|\b\d[\w.']*)/,
    /(\b(?:__\w+|auto|bool|break|case|char|const|constexpr|continue|do|double|else|extern|float|for|if|int|long|return|short|sizeof|static|struct|switch|template|typename|unsigned|void|volatile|while)\b)/,
  ]
    .map((part) => part.source)
    .join("|"),
  "g",
);

/** @param {string} text */
function coloured(text) {
  /** @type {(Node | string)[]} */
  const parts = [];
  let next = 0;
  for (const match of text.matchAll(tokens)) {
    const kind = tokenKinds[match.slice(1).findIndex(Boolean)];
    parts.push(text.slice(next, match.index), tag("span", kind, match[0]));
    next = match.index + match[0].length;
  }
  return [...parts, text.slice(next)];
}

/** @param {Place} place */
function codeLine({ file = "", line = 0 }) {
  return tag(
    "code",
    "",
    ...coloured(results.sources[file]?.[line]?.trim() ?? ""),
  );
}

/**
 * Columns count bytes.
 * @param {string} text
 * @param {Place} place
 * @param {number} indent How much of the line's start is left out.
 */
function marked(text, { column = 1, endColumn = 1 }, indent) {
  const bytes = new TextEncoder().encode(text);
  /** @type {(from: number, to?: number) => (Node | string)[]} */
  const part = (from, to) =>
    coloured(new TextDecoder().decode(bytes.slice(from, to)));
  return [
    ...part(indent, column - 1),
    tag("mark", "", ...part(column - 1, endColumn - 1)),
    ...part(endColumn - 1),
  ];
}

/**
 * The lines around some places of one file.
 * @param {Place[]} places
 */
function excerpt(places) {
  const lines = results.sources[places[0].file ?? ""] ?? {};
  const numbers = new Set(
    places.flatMap(({ line = 0 }) =>
      [-3, -2, -1, 0, 1, 2, 3].map((n) => line + n),
    ),
  );
  const indent = Math.min(
    ...[...numbers]
      .map((number) => (lines[number] ?? "").search(/[^ \t]/))
      .filter((start) => start >= 0),
  );
  const block = tag("pre", "source");
  block.tabIndex = 0;
  for (const number of [...numbers].sort((a, b) => a - b)) {
    const text = lines[number];
    if (text === undefined) continue;
    const place = places.find(({ line }) => line === number);
    if (block.firstChild && !numbers.has(number - 1))
      block.append(tag("div", "", tag("span", "number", "⋮")));
    block.append(
      tag(
        "div",
        place ? "hit" : "",
        tag("span", "number", String(number)),
        ...(place ? marked(text, place, indent) : coloured(text.slice(indent))),
      ),
    );
  }
  return block;
}

/**
 * @param {string[]} headings
 * @param {(Node | string)[][]} rows
 */
function table(headings, rows) {
  const body = tag("tbody", "");
  for (const row of rows)
    body.append(tag("tr", "", ...row.map((cell) => tag("td", "", cell))));
  const head = tag("tr", "", ...headings.map((text) => tag("th", "", text)));
  const frame = tag(
    "div",
    "scrolls",
    tag("table", "", tag("thead", "", head), body),
  );
  frame.tabIndex = 0;
  return frame;
}
