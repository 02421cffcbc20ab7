/* global element, byId, table, formatCount, formatDollars, formatDuration, formatSize, drawChart */
{
  /** @typedef {{name: string, total: number, visible: number | null}} Queue */
  /** @typedef {{text: string, decoded?: string, hidden_seconds: number, dequeue_count: number, expires_at: string}} Message */
  /** @typedef {{name: string, size: number, content_type: string, modified_at: string}} StoredBlob */
  /** @typedef {{name: string, type: string, match: {operation: string, resource: string}, times?: number, hits: number} & Record<string, unknown>} Fault */
  /** @typedef {{time: string, client: string, operation: string, resource: string, item: string, outcome: string, empty_poll: boolean, fault?: string}} Call */
  /** @typedef {{transactions: number, empty_polls: number, redeliveries: number, cost_usd: number, monthly_cost_usd: number | null, hints: string[], prices: string}} Counters */

  const kChartSeconds = 120;
  const kLongestText = 300;
  /** Each type of fault, with its main setting and that setting's usual value. @type {Record<string, string[]>} */
  const kFaultTypes = {
    error: ["status", "503"], latency: ["delay", "500ms"], drop_request: [], drop_reply: [], cut_body: [],
    slow_link: ["bytes_per_second", "10KiB"], outage: ["duration", "1m"], early_redelivery: [], out_of_order: [],
  };

  const address = new URLSearchParams(location.search);
  const view = { account: address.get("account") ?? "", queue: "", container: "", blobMarker: "", frozen: false };
  /** @type {{at: number, counters: Counters}[]} */
  let samples = [];
  /** What each part of the page was last drawn from. @type {Map<string, string>} */
  const drawn = new Map();

  const input = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));
  const faint = (/** @type {string} */ text) => element("p", { className: "faint" }, text);
  const tag = (/** @type {string} */ text) => element("span", { className: "tag" }, text);
  const userText = (/** @type {string} */ text) =>
    element("code", { className: "text" }, text.length > kLongestText ? `${text.slice(0, kLongestText)}…` : text);
  const shortTime = (/** @type {string} */ iso) => iso.slice(0, 19).replace("T", " ");

  /** @param {string} path @param {Record<string, string>} query @returns {string} */
  function urlOf(path, query) {
    const all = Object.entries({ account: view.account, token: address.get("token") ?? "", ...query });
    return `/_lazuli/${path}?${all.filter(([, value]) => value).map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&")}`;
  }

  /**
   * @template [Answer=unknown]
   * @param {string} method @param {string} path @param {Record<string, string>} [query] @param {object} [body]
   * @returns {Promise<Answer>}
   */
  async function call(method, path, query = {}, body = undefined) {
    const response = await fetch(urlOf(path, query), { method, body: body instanceof File ? body : JSON.stringify(body) });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error, { cause: response.status });
    return answer;
  }

  /** Redraws only on a change, so that a selection or a click survives. @param {string} id @param {unknown} data @param {() => (Node | string)[]} build */
  function draw(id, data, build) {
    const key = JSON.stringify(data);
    if (drawn.get(id) !== key) byId(id).replaceChildren(...build());
    drawn.set(id, key);
  }

  /** @param {string} text */
  function complain(text) {
    byId("problem").textContent = text;
    byId("problem").hidden = !text;
  }

  /** An event handler that shows its failure and then refreshes the page. @param {() => unknown} work */
  const action = (work) => async (/** @type {Event} */ event) => {
    if (event.type === "submit") event.preventDefault();
    try {
      await work();
      complain("");
    } catch (failure) {
      complain(/** @type {Error} */ (failure).message);
    }
    await refresh();
  };

  /** @param {string} text @param {() => unknown} work */
  const link = (text, work, chosen = false) =>
    element("button", { className: chosen ? "link chosen" : "link", onclick: action(work) }, text);

  const ago = { title: "seconds ago", format: (/** @type {number} */ x) => `${Math.round(Math.abs(x))}`, min: -kChartSeconds, max: 0 };
  const rateChart = drawChart("rate-chart", [{ label: "transactions", data: [] }, { label: "empty polls", data: [] }], ago,
    { title: "a second", format: formatCount });
  const costChart = drawChart("cost-chart", [{ label: "cost", data: [] }], ago, { title: "cost so far", format: formatDollars });

  async function showCounters() {
    const counters = /** @type {Counters} */ (await call("GET", "counters", { rows: "false" }));
    const now = performance.now() / 1000;
    if (now - (samples.at(-1)?.at ?? -1) >= 0.5) samples = [...samples.filter(({ at }) => now - at <= kChartSeconds), { at: now, counters }];
    for (const [series, field] of /** @type {const} */ ([[0, "transactions"], [1, "empty_polls"]])) {
      rateChart.data.datasets[series].data = samples.slice(1).map((sample, index) => ({
        x: sample.at - now,
        y: Math.max(0, sample.counters[field] - samples[index].counters[field]) / (sample.at - samples[index].at),
      }));
    }
    costChart.data.datasets[0].data = samples.map((sample) => ({ x: sample.at - now, y: sample.counters.cost_usd }));
    rateChart.update();
    costChart.update();
    const totals = {
      transactions: formatCount(counters.transactions), "empty polls": formatCount(counters.empty_polls),
      redeliveries: formatCount(counters.redeliveries), "cost so far": formatDollars(counters.cost_usd),
      "a month at this pace": counters.monthly_cost_usd === null ? "–" : formatDollars(counters.monthly_cost_usd),
    };
    draw("totals", totals, () => Object.entries(totals).map(([name, value]) => element("div", {}, element("b", {}, value), name)));
    draw("hints", counters.hints, () => [...counters.hints, `Prices: ${counters.prices}.`].map(faint));
  }

  async function showClock() {
    const clock = /** @type {{now: string, frozen: boolean, offset_seconds: number}} */ (await call("GET", "clock"));
    view.frozen = clock.frozen;
    const offset = `${formatDuration(Math.abs(clock.offset_seconds) * 1000)} ${clock.offset_seconds > 0 ? "ahead" : "behind"}`;
    byId("clock").textContent = `${shortTime(clock.now)} UTC, ${clock.frozen ? "frozen" : clock.offset_seconds ? offset : "real time"}`;
    byId("freeze").textContent = clock.frozen ? "Run" : "Freeze";
  }

  /** @param {Message} message */
  const messageRow = (message) => [
    element("span", {}, ...(message.decoded === undefined ? [userText(message.text)] : [tag("from base64"), userText(message.decoded)])),
    message.hidden_seconds > 0 ? tag(`hidden for ${formatDuration(Math.ceil(message.hidden_seconds) * 1000)}`) : "visible",
    `${message.dequeue_count}`,
    message.expires_at.startsWith("9999") ? "never" : shortTime(message.expires_at),
  ];

  async function showQueues() {
    const page = /** @type {{queues: Queue[], next_marker: string}} */ (await call("GET", "queues", { prefix: input("queue-prefix").value }));
    if (!page.queues.some(({ name }) => name === view.queue)) view.queue = page.queues[0]?.name ?? "";
    draw("queues", [page, view.queue], () => page.queues.length === 0 ? [faint("No queues.")] : [
      table(["queue", "#visible", "#hidden"], page.queues.map(({ name, total, visible }) => [
        link(name, () => (view.queue = name), name === view.queue),
        ...(visible === null ? ["10,000+", "10,000+"] : [formatCount(visible), formatCount(total - visible)]),
      ])),
      faint(page.next_marker && "There are more; narrow them down by name."),
    ]);
    if (!view.queue) return draw("messages", null, () => []);
    const queue = /** @type {Queue & {messages: Message[]}} */ (await call("GET", "messages", { queue: view.queue }));
    draw("messages", queue, () => [
      element("h2", {}, queue.name),
      queue.total === 0 ? faint("No messages.") : table(["text", "state", "#dequeued", "#expires"], queue.messages.map(messageRow)),
      faint(queue.total > queue.messages.length ? `The first ${queue.messages.length} of ${formatCount(queue.total)}, visible and hidden.` : ""),
    ]);
  }

  async function showBlobs() {
    const { containers, next_marker: more } = /** @type {{containers: {name: string}[], next_marker: string}} */ (
      await call("GET", "containers", { prefix: input("container-prefix").value }));
    const open = (/** @type {string} */ container) => Object.assign(view, { container, blobMarker: "" });
    if (!containers.some(({ name }) => name === view.container)) open(containers[0]?.name ?? "");
    draw("containers", [containers, view.container], () => containers.length === 0 ? [faint("No containers.")] : [
      table(["container"], containers.map(({ name }) => [link(name, () => open(name), name === view.container)])),
      faint(more && "There are more; narrow them down by name."),
    ]);
    const { container } = view;
    byId("blob-tools").hidden = !container;
    byId("container-name").textContent = container;
    if (!container) return draw("blobs", null, () => []);
    const page = /** @type {{blobs: StoredBlob[], next_marker: string}} */ (
      await call("GET", "blobs", { container, prefix: input("blob-prefix").value, marker: view.blobMarker }));
    draw("blobs", [page, view.account, container], () => [
      page.blobs.length === 0 ? faint("No blobs.") : table(["blob", "type", "#size", "#modified"], page.blobs.map((blob) => [
        element("a", { className: "text", href: urlOf("blob", { container, name: blob.name }), download: "" }, blob.name),
        blob.content_type, formatSize(blob.size), shortTime(blob.modified_at),
      ])),
      view.blobMarker && link("First page", () => (view.blobMarker = "")), " ",
      page.next_marker && link("Next page", () => (view.blobMarker = page.next_marker)),
    ]);
  }

  async function showFaults() {
    const { faults } = /** @type {{faults: Fault[]}} */ (await call("GET", "faults"));
    draw("faults", faults, () => faults.length === 0 ? [faint("No fault rules.")] : [
      table(["rule", "type", "operation", "resource", "#hits", ""], faults.map((fault) => [
        fault.name, `${fault.type} ${fault[kFaultTypes[fault.type][0]] ?? ""}`, fault.match.operation, fault.match.resource,
        formatCount(fault.hits) + (fault.times && fault.type !== "outage" ? ` of ${fault.times}` : ""),
        link("Remove", () => call("DELETE", "faults", { name: fault.name })),
      ])),
    ]);
    const habits = /** @type {Record<string, boolean>} */ (await call("GET", "habits"));
    for (const [name, on] of Object.entries(habits)) input(name).checked = on;
  }

  async function showHistory() {
    const { calls } = /** @type {{calls: Call[]}} */ (await call("GET", "history", { limit: "50", errors: `${input("errors-only").checked}` }));
    draw("history", calls, () => calls.length === 0 ? [faint("No requests.")] : [
      table(["time", "operation", "resource", "outcome", "client"], [...calls].reverse().map((one) => [
        one.time.slice(11, 23), one.operation, userText(one.item ? `${one.resource}/${one.item}` : one.resource),
        element("span", { className: one.outcome === "Success" ? "" : "bad" }, one.empty_poll ? "empty" : one.outcome, " ", one.fault ? tag(one.fault) : ""),
        element("span", { className: "faint" }, one.client),
      ])),
    ]);
  }

  async function showAccounts() {
    const { accounts } = /** @type {{accounts: {name: string, default: boolean}[]}} */ (await call("GET", "accounts", { account: "" }));
    if (!accounts.some(({ name }) => name === view.account)) view.account = accounts.find((account) => account.default)?.name ?? "";
    draw("account", [accounts, view.account], () => accounts.map(({ name }) => element("option", { selected: name === view.account }, name)));
  }

  const kUnreachable = "The server does not answer.";

  async function refresh() {
    try {
      await showAccounts();
      await Promise.all([showCounters, showClock, showQueues, showBlobs, showFaults, showHistory].map((show) => show()));
      if (byId("problem").textContent === kUnreachable) complain("");
    } catch (failure) {
      // A 404 is a queue or account that went between two calls; the next round moves on from it.
      const { cause, message } = /** @type {Error} */ (failure);
      if (cause !== 404) complain(cause ? message : kUnreachable);
    }
  }

  /** @param {File} file */
  async function upload(file) {
    const target = { container: view.container, name: input("blob-prefix").value.replace(/[^/]*$/, "") + file.name };
    try {
      await call("PUT", "blob", target, file);
    } catch (failure) {
      if (/** @type {Error} */ (failure).cause !== 409) throw failure;
      if (confirm(`Replace ${target.name}?`)) await call("PUT", "blob", { ...target, overwrite: "true" }, file);
    }
  }

  const fieldsOf = (/** @type {string} */ id) =>
    Object.fromEntries([...new FormData(/** @type {HTMLFormElement} */ (byId(id)))].filter(([name, value]) => name && value));

  function chooseFaultType() {
    const [name = "", value = ""] = kFaultTypes[input("fault-type").value];
    const [caption, field] = byId("fault-setting").children;
    caption.textContent = name.replace(/^./, (first) => first.toUpperCase()).replaceAll("_", " ");
    Object.assign(field, { name, value });
    byId("fault-setting").hidden = !name;
  }

  byId("fault-type").append(...Object.keys(kFaultTypes).map((type) => element("option", {}, type)));
  byId("fault-type").onchange = chooseFaultType;
  chooseFaultType();
  byId("fault-form").onsubmit = action(() => {
    const { operation, resource, ...rule } = fieldsOf("fault-form");
    return call("POST", "faults", {}, { ...rule, match: { operation, resource } });
  });
  for (const habit of ["throttle", "delete_wait"]) byId(habit).onchange = action(() => call("POST", "habits", {}, { [habit]: input(habit).checked }));
  byId("clock-form").onsubmit = action(() => call("POST", "clock", {}, fieldsOf("clock-form")));
  byId("freeze").onclick = action(() => call("POST", "clock", {}, { frozen: !view.frozen }));
  byId("account").onchange = action(() => {
    view.account = input("account").value;
    samples = [];
  });
  for (const id of ["queue-prefix", "container-prefix", "blob-prefix", "errors-only"]) byId(id).oninput = action(() => (view.blobMarker = ""));
  byId("blob-tools").onsubmit = action(() => {});
  byId("upload").onchange = action(async () => {
    const files = [...(input("upload").files ?? [])];
    input("upload").value = "";
    for (const file of files) await upload(file);
  });

  const keepFresh = () => refresh().then(() => setTimeout(keepFresh, 1000));
  keepFresh();
}
