/* global element, byId, pageData, table, formatCount, formatDollars, formatDuration, formatSize, drawChart */
{
  /**
   * @typedef {object} Outcome
   * @property {string} strategy
   * @property {number} transactions
   * @property {number} empty_polls
   * @property {number} bytes_in
   * @property {number} bytes_out
   * @property {number} cost_usd
   * @property {number} monthly_cost_usd
   * @property {Record<"mean" | "p50" | "p99" | "max", number | null>} latency_ms
   * @property {number} peak_backlog
   * @property {number} repeats
   * @property {number} undelivered
   * @property {{cost_usd: number}} [ci95]
   */
  /**
   * @typedef {object} Report
   * @property {Outcome[]} results
   * @property {Outcome[]} [tried]
   * @property {{strategy: string, percentiles: number[], transactions: number[], backlog: number[]}[]} charts
   * @property {{summary: string, duration_s: number, notes: string[]}} workload
   * @property {string} [summary]
   * @property {{summary: string}[]} [break_even]
   * @property {object} [host_json]
   */
  const report = /** @type {Report} */ (pageData());
  const paragraphs = (/** @type {string[]} */ lines) => lines.map((line) => element("p", {}, line));

  byId("summary").append(...paragraphs([report.workload.summary, report.summary ?? "", ...(report.break_even ?? []).map(({ summary }) => summary)]));
  byId("notes").append(...paragraphs(report.workload.notes));
  byId("results").append(table(
    ["strategy", "#transactions", "#empty polls", "#bytes", "#cost", "#a month", "#mean wait", "#p50", "#p99", "#max", "#peak backlog", "#repeats", "#undelivered"],
    report.results.map((one) => [
      one.strategy, formatCount(one.transactions), formatCount(one.empty_polls), formatSize(one.bytes_in + one.bytes_out), formatDollars(one.cost_usd),
      formatDollars(one.monthly_cost_usd) + (one.ci95 && one.cost_usd ? ` ±${((100 * one.ci95.cost_usd) / one.cost_usd).toFixed(1)}%` : ""),
      ...[one.latency_ms.mean, one.latency_ms.p50, one.latency_ms.p99, one.latency_ms.max].map(formatDuration),
      ...[one.peak_backlog, one.repeats, one.undelivered].map(formatCount),
    ])));
  if (report.host_json) byId("results").append(element("h3", {}, "For Azure Functions, in host.json"), element("pre", {}, JSON.stringify(report.host_json, null, 2)));

  /** A logarithmic axis where the values allow one, with room around them. @param {string} title @param {(value: number) => string} format @param {number[]} values */
  function axisFor(title, format, values) {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return low > 0 && high > 8 * low ? { title, format, log: true, min: low / 2, max: high * 2 } : { title, format, max: high * 1.1 || 1 };
  }

  if (report.results.some((one) => one.latency_ms.p99 !== null)) {
    const pointOf = (/** @type {Outcome} */ one) => ({ x: one.latency_ms.p99 ?? NaN, y: one.monthly_cost_usd, name: one.strategy });
    const all = [...report.results, ...(report.tried ?? [])].map(pointOf).filter(({ x }) => !Number.isNaN(x));
    const grey = { borderColor: "#9aa2bd", backgroundColor: "#9aa2bd" };
    drawChart("trade-off", [
      // Later points lie under earlier ones, and are larger so that they still show.
      ...report.results.map((one, index) => ({ label: one.strategy, data: [pointOf(one)], pointRadius: 5 + Math.min(index, 6) })),
      ...(report.tried ? [{ label: "others tried", data: report.tried.map(pointOf), pointRadius: 2, showLine: false, ...grey }] : []),
    ], axisFor("p99 wait", formatDuration, all.map(({ x }) => x)), axisFor("cost a month", formatDollars, all.map(({ y }) => y)));
    drawChart("waits", report.charts.map((one) => ({ label: one.strategy, data: one.percentiles.map((x, y) => ({ x, y })) })),
      axisFor("wait", formatDuration, report.charts.flatMap((one) => one.percentiles)),
      { title: "messages delivered by then", format: (share) => `${share}%`, max: 100 });
  } else {
    for (const id of ["trade-off", "waits"]) byId(id).replaceWith(element("p", { className: "faint" }, "No message was delivered, so there are no waits to draw."));
  }

  const seconds = report.workload.duration_s;
  const [unit, unitName] = seconds > 3 * 86400 ? [86400, "days"] : seconds > 3 * 3600 ? [3600, "hours"] : [60, "minutes"];
  const time = { title: `${unitName} from the start`, format: formatCount, max: seconds / unit };
  /** @param {number[]} slices @param {number} scale */
  const overTime = (slices, scale) => slices.map((value, index) => ({ x: ((index + 0.5) * seconds) / slices.length / unit, y: value * scale }));
  const rates = report.charts.map((one) => ({ label: one.strategy, data: overTime(one.transactions, (60 * one.transactions.length) / seconds) }));
  drawChart("transactions", rates, time, axisFor("transactions a minute", formatCount, rates.flatMap(({ data }) => data.map(({ y }) => y))));
  drawChart("backlog", report.charts.map((one) => ({ label: one.strategy, data: overTime(one.backlog, 1) })), time,
    { title: "most messages waiting", format: formatCount });
}
