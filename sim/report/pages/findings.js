/* global element, pageData, table, formatCount */
{
  /** @typedef {{time_s: number, actor: string, target: string, text: string, fault: boolean}} Line */
  /** @typedef {{kind: string, fails: boolean, faults: number, timeline: Line[], conclusion: string, replay: string, repeats: boolean}} Example */
  /** @typedef {{title: string, result: string, schedules: number, findings: Record<string, number>, notes: string[], examples: Example[]}} Search */

  const kRow = 26;
  const kTop = 52;

  /** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children @returns {SVGElement} */
  function shape(tag, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
    made.append(...children);
    return made;
  }

  /** A lane for each process and each queue or container, and beside each arrow its sentence. @param {Line[]} lines @returns {SVGElement} */
  function sequenceDiagram(lines) {
    const distinct = (/** @type {string[]} */ names) => [...new Set(names.filter(Boolean))];
    const actors = distinct(lines.map((line) => line.actor));
    const lanes = [...actors, ...distinct(lines.map((line) => line.target))];
    const laneWidth = Math.max(84, ...lanes.map((name) => 8 * name.length));
    const x = (/** @type {number} */ lane) => 70 + (lane + 0.5) * laneWidth;
    const textStart = x(lanes.length - 0.5) + 8;
    const height = kTop + lines.length * kRow - 10;
    const width = textStart + 7.6 * Math.max(0, ...lines.map((line) => line.text.length));
    const diagram = shape("svg", { width, height, role: "img", "aria-label": "Sequence diagram" });
    lanes.forEach((name, lane) => diagram.append(
      shape("text", { x: x(lane), y: 20, class: lane < actors.length ? "lane" : "lane storage" }, name),
      shape("line", { x1: x(lane), x2: x(lane), y1: 28, y2: height, class: "lifeline" })));
    lines.forEach((line, row) => {
      const y = kTop + row * kRow;
      const style = line.fault ? "fault" : "step";
      diagram.append(shape("text", { x: 62, y: y + 4, class: "time" }, `${line.time_s.toFixed(2)} s`),
        shape("text", { x: textStart, y: y + 4, class: line.fault ? "fault" : "" }, line.text));
      const from = line.actor ? x(actors.indexOf(line.actor)) : 70;
      if (line.target) {
        const to = x(lanes.lastIndexOf(line.target));
        diagram.append(shape("path", { d: `M${from} ${y}H${to - 2}l-7 -4v8l7 -4`, class: style }));
      }
      if (line.fault) diagram.append(shape("path", { d: `M${from - 6} ${y - 6}l12 12m0 -12l-12 12`, class: style }));
      else if (line.actor) diagram.append(shape("circle", { cx: from, cy: y, r: 3, class: style }));
    });
    return diagram;
  }

  /** @param {Search} search @param {Example} example @returns {Node[]} */
  const exampleParts = (search, example) => [
    element("h3", { className: example.fails ? "bad" : "" },
      `${example.kind}, in ${formatCount(search.findings[example.kind])} of ${formatCount(search.schedules)} schedules${example.fails ? "" : " (not a failure)"}`),
    sequenceDiagram(example.timeline),
    element("p", {}, element("b", {}, "At the end: "), example.conclusion),
    element("p", { className: "faint" }, example.repeats ? "" : "The program behaved differently on replay, and did not show this again."),
    element("pre", {}, example.replay),
  ];

  const { results } = /** @type {{results: Search[]}} */ (pageData());
  const verdict = (/** @type {Search} */ search) => element("span", { className: search.result === "passed" ? "good" : "bad" }, search.result);
  const main = document.getElementsByTagName("main")[0];
  if (results.length > 1) {
    main.append(element("section", {}, table(["search", "result", "findings", "#schedules"], results.map((search, index) => [
      element("a", { href: `#search-${index}` }, search.title), verdict(search),
      search.examples.map(({ kind }) => `${kind} ${formatCount(search.findings[kind])}`).join(", "), formatCount(search.schedules),
    ]))));
  }
  results.forEach((search, index) => main.append(element("section", { id: `search-${index}` },
    element("h2", {}, search.title, " – ", verdict(search)),
    ...search.notes.map((note) => element("p", { className: "faint" }, note)),
    ...search.examples.flatMap((example) => exampleParts(search, example)))));
}
