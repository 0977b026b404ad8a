// Lists the results, and keeps the filters and the open finding in the address.

/** @param {Finding} finding */
function levelOf(finding) {
  return finding.possible ? "possible" : finding.level;
}

/** @param {Remark[]} remarks */
function remarkItems(remarks) {
  return remarks.map((remark) =>
    tag(
      "li",
      "",
      tag("span", "place", where(remark)),
      " ",
      remark.message,
      codeLine(remark),
    ),
  );
}

/** @param {Launch} launch */
function launchParts(launch) {
  const { kernel, grid, block, dynamicSharedBytes, buffers } = launch;
  const call = `${kernel}<<<(${grid.join(", ")}), (${block.join(", ")}), ${dynamicSharedBytes}>>>`;
  const rows = [
    ...launch.arguments.map(({ name, type, value, bytes }) => [
      name,
      type,
      value ?? `${grouped(bytes)} bytes`,
    ]),
    ...buffers.map(({ name, type, bytes, sizeIsAssumed }, index) => [
      `buffer ${index}${name && ` (${name})`}`,
      type,
      sizeIsAssumed ? "size not known" : `${grouped(bytes)} bytes`,
    ]),
  ];
  return [
    tag("h4", "", "The launch that shows it"),
    tag("code", "", call),
    ...(rows.length ? [table(["Name", "Type", "Value"], rows)] : []),
  ];
}

/**
 * @param {Finding} finding
 * @param {string} key
 */
function findingBody(finding, key) {
  const { witness } = finding;
  const others = (witness?.steps ?? []).filter(
    ({ part, file }) => part !== "context" && file === finding.file,
  );
  const link = tag("a", "share", "Link to this finding");
  link.href = `#${new URLSearchParams({ finding: key }).toString()}`;
  const body = tag("div", "body", excerpt([finding, ...others]));
  if (witness) body.append(picture(witness));
  if (witness?.path.length)
    body.append(
      tag("h4", "", "The way here"),
      tag(
        "ol",
        "",
        ...remarkItems([
          ...witness.path,
          { ...finding, message: "is at fault" },
        ]),
      ),
    );
  if (finding.notes.length)
    body.append(
      tag("h4", "", "Notes"),
      tag("ul", "", ...remarkItems(finding.notes)),
    );
  if (witness?.launch) body.append(...launchParts(witness.launch));
  body.append(tag("p", "", link, " ", results.rules[finding.rule] ?? ""));
  return body;
}

/**
 * A body is built when it is first opened, which keeps a long list quick.
 * @param {Finding} finding
 */
function entryOf(finding) {
  const { rule, kernel, message, line = 0, column = 0 } = finding;
  const [file, level] = [fileOf(finding), levelOf(finding)];
  const key = [file, line, column, rule, kernel].join(":");
  const element = tag(
    "details",
    "finding",
    tag(
      "summary",
      "",
      tag("span", `level ${level}`, level),
      tag("span", "place", ` line ${line} `),
      message,
      tag("span", "rule", ` ${rule}`),
    ),
  );
  const fill = () => {
    if (element.open && element.childElementCount === 1)
      element.append(findingBody(finding, key));
  };
  element.addEventListener("toggle", fill);
  const text = [key, message].join(" ").toLowerCase();
  return { element, fill, key, text, file, rule, level };
}

const entries = results.findings.map(entryOf);
const menus = /** @type {const} */ (["file", "rule", "level"]);
const filters = ["q", ...menus];
/** @type {Map<string, HTMLElement>} */
const groups = new Map();

/** @param {string} id */
function control(id) {
  return /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));
}

function applyFilters() {
  const words = control("q").value.toLowerCase().split(/\s+/);
  const chosen = menus.filter((menu) => control(menu).value);
  const shown = new Set(
    entries.filter(
      (entry) =>
        words.every((word) => entry.text.includes(word)) &&
        chosen.every((menu) => entry[menu] === control(menu).value),
    ),
  );
  for (const entry of entries) entry.element.hidden = !shown.has(entry);
  const files = new Set([...shown].map(({ file }) => file));
  for (const [file, group] of groups) group.hidden = !files.has(file);
  byId("count").textContent = entries.length
    ? `${grouped(shown.size)} of ${grouped(entries.length)} shown`
    : "No findings.";
}

function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  // A link to a section leaves the filters as they are.
  if (location.hash && !location.hash.includes("=")) return applyFilters();
  for (const id of filters) control(id).value = address.get(id) ?? "";
  applyFilters();
  const wanted =
    entries.find(({ key }) => key === address.get("finding")) ??
    (entries.length === 1 ? entries[0] : undefined);
  if (!wanted) return;
  wanted.element.open = true;
  wanted.fill();
  if (!address.has("finding")) return;
  wanted.element.querySelector("summary")?.focus();
  wanted.element.scrollIntoView();
}

function showFindings() {
  for (const { file, element } of entries) {
    const group = groups.get(file) ?? tag("div", "", tag("h3", "", file));
    if (!groups.has(file)) byId("list").append(group);
    groups.set(file, group);
    group.append(element);
  }
  for (const menu of menus) {
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const entry of entries)
      counts.set(entry[menu], (counts.get(entry[menu]) ?? 0) + 1);
    control(menu).append(new Option("all", ""));
    for (const value of [...counts.keys()].sort())
      control(menu).append(
        new Option(`${value} (${counts.get(value)})`, value),
      );
  }
  byId("filters").addEventListener("input", () => {
    const set = filters
      .map((id) => [id, control(id).value])
      .filter(([, value]) => value);
    history.replaceState(null, "", `#${new URLSearchParams(set).toString()}`);
    applyFilters();
  });
  addEventListener("hashchange", followAddress);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === control("q")) return;
    event.preventDefault();
    control("q").focus();
  });
}

/** @param {Tally} tally */
function tallyCell({ safe, reported, undecided }) {
  const parts = [
    ...(safe ? [tag("div", "safe", `${safe} safe`)] : []),
    ...(reported ? [tag("div", "alarm", `${reported} reported`)] : []),
    ...Object.entries(undecided).map(([reason, count]) =>
      tag("div", "", `${count} undecided: ${reason}`),
    ),
  ];
  return parts.length ? tag("div", "", ...parts) : "none";
}

/**
 * @param {string} id
 * @param {string[]} headings
 * @param {(Node | string)[][]} rows
 */
function showTable(id, headings, rows) {
  byId(id).append(rows.length ? table(headings, rows) : tag("p", "", "None."));
}

function showTheRest() {
  const { summary, problems, gaps, kernels } = results;
  byId("summary").textContent = [
    "errors",
    "warnings",
    "files",
    "kernels",
    "gaps",
  ]
    .filter((noun) => noun in summary)
    .map(
      (noun) =>
        `${grouped(summary[noun] ?? 0)} ${summary[noun] === 1 ? noun.slice(0, -1) : noun}`,
    )
    .join(", ");
  byId("problems").hidden = problems.length === 0;
  showTable(
    "problems",
    ["Place", "Problem"],
    problems.map((problem) => [where(problem), problem.message]),
  );
  showTable(
    "gaps",
    ["Place", "Function", "Kind", "Reason"],
    gaps.map((gap) => [
      where(gap),
      gap.function,
      gap.kind,
      [gap.reason, gap.advice].filter(Boolean).join("; "),
    ]),
  );
  showTable(
    "kernels",
    [
      "Kernel",
      "Grid",
      "Block",
      "Shared bytes",
      "Shared accesses",
      "Global accesses",
      "Launch",
    ],
    kernels.map((row) => [
      row.name,
      row.grid,
      row.block,
      row.sharedBytes,
      tallyCell(row.sharedAccesses),
      tallyCell(row.globalAccesses),
      row.launch ? where(row.launch) : `none seen; defined at ${where(row)}`,
    ]),
  );
  // A page for one finding, as an editor opens it, knows nothing of these.
  for (const part of document.querySelectorAll("nav, #gaps, #kernels"))
    part.toggleAttribute("hidden", !("files" in summary));
}

showFindings();
showTheRest();
followAddress();
