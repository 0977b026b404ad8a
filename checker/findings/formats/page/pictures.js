// Draws a witness.
/* exported picture */

/**
 * Each thread, with the element that it reaches.
 * @param {Extent} extent
 */
function pointsOf({ stretches, elementBytes, width, bound, alignment }) {
  return stretches.flatMap(({ thread, count, offset, stride }) =>
    Array.from({ length: count }, (_, step) => {
      const at = offset + step * stride;
      return {
        thread: thread + step,
        element: Math.floor(at / elementBytes),
        beyond: alignment
          ? (at - alignment.offset) % alignment.bytes !== 0
          : at < 0 || (bound !== undefined && at + width > bound.offset),
      };
    }),
  );
}

/**
 * @param {Extent} extent
 * @param {{ beyond: boolean }[]} points
 */
function extentCaption({ alignment, notLaunched }, points) {
  const all = grouped(points.length);
  if (notLaunched)
    return `This block is not launched. Threads of it that would make the access: ${all}.`;
  const wrong = points.filter(({ beyond }) => beyond).length;
  const fault = alignment
    ? `Not aligned to ${alignment.bytes} bytes`
    : "Outside the bound";
  return (
    `Threads of this block that make the access: ${all}.` +
    (wrong ? ` ${fault}: ${grouped(wrong)}.` : "")
  );
}

/**
 * Threads run down the page, and the array runs across it.
 * @param {Extent} extent
 */
function extentPicture(extent) {
  const points = pointsOf(extent);
  // A narrow screen gets a narrow drawing, whose text stays readable.
  const width = Math.min(Math.max(byId("list").clientWidth, 320), 640);
  const [left, right, top] = [84, width - 12, 66];
  const bottom = top + Math.min(150, 20 * points.length);
  const elements = points.map(({ element }) => element);
  const limit = extent.bound && extent.bound.offset / extent.elementBytes;
  let low = Math.min(...elements, limit ?? Infinity);
  const high = Math.max(...elements, (limit ?? 0) - 1) + 1;
  // The start of the array is shown unless that would squeeze the rest.
  if (low > 0 && low < 2 * (high - low)) low = 0;
  else if (low === limit) low -= Math.ceil((high - low) / 2);
  const [first, last] = [points[0].thread, points[points.length - 1].thread];
  /** @param {number} element */
  const x = (element) =>
    left + ((element - low) / (high - low)) * (right - left);
  /** @param {number} thread */
  const y = (thread) =>
    top + ((thread - first) / (last - first + 1)) * (bottom - top);
  /** @type {(atX: number, atY: number, anchor: string, text: string, kind?: string) => Element} */
  const label = (atX, atY, anchor, text, kind = "") =>
    shape("text", { x: atX, y: atY, "text-anchor": anchor, class: kind }, text);
  /** @type {(atX: number, atY: number, text: string) => Element} */
  const alarm = (atX, atY, text) => {
    // Centred on its place, as far as the edges allow.
    const half = Math.min(3.5 * text.length, width / 2);
    const centre = Math.min(Math.max(atX, half), width - half);
    return label(centre, atY, "middle", text, "alarm");
  };

  const name = extent.array || "buffer";
  const start = x(Math.max(low, 0));
  const end = x(limit ?? high);
  const drawing = shape(
    "svg",
    { viewBox: `0 0 ${width} ${bottom + 30}`, role: "img" },
    shape("rect", {
      x: left,
      y: 24,
      width: right - left,
      height: 20,
      class: "outside",
    }),
    shape("rect", {
      x: start,
      y: 24,
      width: Math.max(end - start, 0),
      height: 20,
      class: "inside",
    }),
    label(left - 8, 39, "end", "elements"),
    label(left + 4, 39, "start", `${name}[${grouped(low)}]`),
    label(right - 4, 39, "end", `[${grouped(high - 1)}]`),
    label(left - 8, top + 8, "end", `thread ${first}`),
    shape("path", { d: `M${left} ${top}V${bottom}H${right}`, class: "axis" }),
  );
  if (last > first)
    drawing.append(label(left - 8, bottom, "end", `thread ${last}`));
  const wide = Math.max(
    x(low + Math.max(extent.width / extent.elementBytes, 1)) - left,
    2.5,
  );
  const tall = Math.min(Math.max(y(first + 1) - top, 2.5), 16);
  for (const { thread, element, beyond } of points)
    drawing.append(
      shape("rect", {
        x: x(element),
        y: y(thread),
        width: Math.min(wide, right + 3 - x(element)),
        height: tall,
        class: beyond ? "beyond" : "within",
      }),
    );
  if (extent.bound && limit !== undefined)
    drawing.append(
      shape("path", { d: `M${end} 20V${bottom}`, class: "bound" }),
      alarm(end, 14, `${extent.bound.text}: ${grouped(limit)}`),
    );
  const named = points.find(({ thread }) => thread === extent.thread);
  if (named) {
    const [cx, cy] = [x(named.element) + wide / 2, y(named.thread) + tall / 2];
    drawing.append(
      shape("circle", { cx, cy, r: 7, class: "named" }),
      shape("path", { d: `M${cx} ${cy + 7}V${bottom + 8}`, class: "axis" }),
      alarm(
        cx,
        bottom + 22,
        `thread ${named.thread} → ${name}[${grouped(named.element)}]`,
      ),
    );
  }
  const caption = extentCaption(extent, points);
  drawing.setAttribute("aria-label", caption);
  return tag("figure", "extent", drawing, tag("figcaption", "", caption));
}

/** @param {Step} step */
function stepBox(step) {
  const box = tag(
    "div",
    `step ${step.kind} ${step.part}`,
    tag("b", "", step.text),
  );
  if (step.line) box.append(" ", tag("small", "line", `line ${step.line}`));
  if (step.state) box.append(tag("small", "state", step.state));
  if (step.part !== "context") box.append(codeLine(step));
  box.title = where(step);
  return box;
}

/**
 * A step that neighbouring lanes take together is one box across them.
 * @param {Step} step
 * @param {number[]} lanes
 */
function stepRow(step, lanes) {
  const row = tag("tr", "");
  let joined;
  for (const lane of lanes) {
    const takesPart = step.kind === "omitted" || step.lanes.includes(lane);
    if (takesPart && joined) {
      ++joined.colSpan;
      continue;
    }
    const cell = row.insertCell();
    if (takesPart) cell.append(stepBox(step));
    joined = takesPart ? cell : undefined;
  }
  return row;
}

const captions = {
  extent: "",
  threads: "What the threads do, from top to bottom.",
  pipeline:
    "Each role and each kind of asynchronous operation, from top to bottom.",
  streams: "What is queued on each stream, in the order of the host's calls.",
};

/** @param {Witness} witness */
function lanePicture({ picture, lanes, steps }) {
  const used = lanes
    .map((_, lane) => lane)
    .filter((lane) => steps.some((step) => step.lanes.includes(lane)));
  const head = tag("tr", "", ...used.map((lane) => tag("th", "", lanes[lane])));
  const rows = steps.map((step) => stepRow(step, used));
  const meet = steps.some(({ part }) => part === "counterpart")
    ? " The two steps in red are the ones at fault."
    : " The step in red is at fault.";
  const grid = tag(
    "table",
    "lanes",
    tag("thead", "", head),
    tag("tbody", "", ...rows),
  );
  grid.style.setProperty("--lanes", String(used.length));
  const frame = tag("div", "scrolls", grid);
  frame.tabIndex = 0;
  return tag(
    "figure",
    picture,
    frame,
    tag("figcaption", "", captions[picture] + meet),
  );
}

/** @param {Witness} witness */
function picture(witness) {
  return witness.extent ? extentPicture(witness.extent) : lanePicture(witness);
}
