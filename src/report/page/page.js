// @ts-check
// Users' text reaches the page only as text nodes. The filters live in the address, so that a view can be shared.

/**
 * @typedef {"ok" | "approximate" | "unfit" | "failed" | "skipped"} Status
 * @typedef {{severity: "error" | "warning", file: string, line: number, code: string, message: string}} Finding
 * @typedef {{finding: Finding, presets: number[], dialects: string[]}} Cause
 * @typedef {{scale_type: string, factor: number}} Scale
 * @typedef {{shader: string, alias: ?string, filter: string, wrap_mode: string, scale_x: Scale, scale_y: Scale,
 *   format: ?string}} Pass
 * @typedef {{id: string, description: string, initial: number, minimum: number, maximum: number,
 *   step: number}} Parameter
 * @typedef {{vertex_vectors: number, fragment_vectors: number, varyings: number, samplers: number,
 *   derivatives: boolean, appendix_a: ?boolean, formats: string[], mipmaps: boolean, history: number,
 *   memory: {input: number[], viewport: number[], bytes: number}, cost: number}} Needs
 * @typedef {{passes: number[], parameters: number}} Chain Positions in the pool.
 * @typedef {Record<string, string>} Filters The form's values.
 * @typedef {Node | string | number} Child
 *
 * @typedef {object} Preset
 * @property {string} path
 * @property {string} load The Lua that loads it.
 * @property {string[]} licences
 * @property {number} licenseSet The index of `licences` among the distinct sets.
 * @property {Status[]} statuses One for each dialect.
 * @property {(?number)[]} needs For each dialect, a position in the pool.
 * @property {?number} chain A position in the pool.
 * @property {?number} values The position in the pool of pairs of a parameter's position and its value.
 * @property {?string} undrawn Why it has no thumbnail.
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @type {{title: string, devices: string[], dialects: string[], presets: Preset[], fixes: Record<string, string>,
 *   causes: {finding: Finding, presets: number, dialects: string[]}[], isGallery: boolean,
 *   licenseFilters: Record<string, number[]>}}
 */
const data = JSON.parse(byId("data").textContent);
/** @type {any[]} */
const pool = JSON.parse(byId("pool").textContent);
const form = /** @type {HTMLFormElement} */ (byId("filters"));
const dialog = /** @type {HTMLDialogElement} */ (byId("details"));

/** @type {Status[]} */
const STATUSES = ["ok", "approximate", "unfit", "failed", "skipped"];
const FIELDS = ["tab", "search", "folder", "dialect", "status", "code", "need", "licence", "order", "cause", "preset"];
/** These open something, and leave the list where it was. */
const OPENERS = ["cause", "preset"];
const FIRST_TAB = data.presets.length > 0 ? "presets" : "findings";
/** A finding in this many files is listed once. */
const FILES_OF_A_GROUP = 4;
const ITEMS_A_STEP = 60;
const FINDINGS_UNFOLDED = 10;
const NUMBER = new Intl.NumberFormat("en");
/** @type {Record<string, (needs: Needs) => boolean>} */
const NEED_FILTERS = {
  "Keeps to Appendix A": (needs) => needs.appendix_a === true,
  "Only rgba8 targets": (needs) => needs.formats.every((format) => format === "rgba8"),
  "No float targets": (needs) => !needs.formats.some((format) => format.endsWith("f")),
  "No mipmaps": (needs) => !needs.mipmaps,
  "No derivatives": (needs) => !needs.derivatives,
  "No history": (needs) => needs.history === 0,
};

const positions = data.presets.map((_, position) => position);
/** @type {Cause[]} */
const allCauses = data.causes.map((cause) => ({ ...cause, presets: pool[cause.presets] }));
/** @type {Cause[][]} */
const causesOf = positions.map(() => []);
allCauses.forEach((cause) => cause.presets.forEach((position) => causesOf[position].push(cause)));

/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @param {number} number @param {string} noun */
function count(number, noun) {
  const plural = noun.endsWith("s") ? `${noun}es` : `${noun}s`;
  return `${NUMBER.format(number)} ${number === 1 ? noun : plural}`;
}

/** @param {string} kind A tag, and its classes after dots. @param {...Child} children */
function make(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.map((child) => (typeof child === "number" ? String(child) : child)));
  return element;
}

/** @param {string} text @param {Record<string, string>} filters What a click sets. */
function link(text, filters) {
  const button = make("button.link", text);
  button.onclick = (event) => {
    event.stopPropagation();
    Object.entries(filters).forEach(([name, value]) => (field(name).value = value));
    navigate();
  };
  return button;
}

/** @param {Child[]} heads @param {Child[][]} rows */
function table(heads, rows) {
  const body = lazily(make("tbody"), rows, (row) => make("tr", ...row.map((cell) => make("td", cell))));
  return make("div.table", make("table", make("thead", make("tr", ...heads.map((head) => make("th", head)))), body));
}

/**
 * Adds items as they come near the screen, since thousands at once would stall each keystroke.
 * @template T
 * @param {HTMLElement} holder @param {T[]} items @param {(item: T) => HTMLElement} draw
 * @param {number} needed The position of one that is added at once.
 */
function lazily(holder, items, draw, needed = 0) {
  const observer = new IntersectionObserver((seen) => seen.some((entry) => entry.isIntersecting) && addMore(), {
    rootMargin: "600px",
  });
  function addMore() {
    const shown = holder.childElementCount;
    observer.disconnect();
    holder.append(...items.slice(shown, Math.max(shown, needed) + ITEMS_A_STEP).map(draw));
    if (holder.lastElementChild && holder.childElementCount < items.length) observer.observe(holder.lastElementChild);
  }
  addMore();
  return holder;
}

/** @param {Child[]} summary @param {() => HTMLElement} content Called when it is first opened. */
function folded(summary, content) {
  const details = make("details", make("summary", ...summary));
  details.addEventListener("toggle", () => details.append(content()), { once: true });
  return details;
}

/**
 * @template T
 * @param {T[]} items @param {(item: T) => string} key
 */
function groups(items, key) {
  /** @type {Map<string, T[]>} */
  const found = new Map();
  items.forEach((item) => found.get(key(item))?.push(item) ?? found.set(key(item), [item]));
  return [...found];
}

/**
 * The subfolder of `parent` that holds a preset, or else `parent`, which is empty or ends in a slash.
 * @param {number} position @param {string} parent
 */
function folderOf(position, parent) {
  const path = data.presets[position].path;
  return path.slice(0, path.indexOf("/", parent.length) + 1) || parent;
}

/** @param {string} search */
const wordsOf = (search) => search.toLowerCase().replaceAll("\\", "/").split(/\s+/);

/** @param {string} text @param {string[]} words In lower case. */
function hasAll(text, words) {
  const lower = text.toLowerCase().replaceAll("\\", "/");
  return words.every((word) => lower.includes(word));
}

/** @param {Cause} cause @param {Filters} filters */
function passesCodeFilter({ finding, dialects }, { code, dialect }) {
  return (!code || finding.code === code) && (!dialect || dialects.length === 0 || dialects.includes(dialect));
}

/** @param {Filters} filters @returns The positions of the presets that every filter but the search lets through. */
function filtered(filters) {
  const { folder, dialect, status, code, need, licence } = filters;
  return positions.filter((position) => {
    const { path, statuses, needs, licenseSet } = data.presets[position];
    const suits = data.dialects.some((own, index) => {
      const pooled = needs[index];
      const meetsNeed = !need || (pooled !== null && NEED_FILTERS[need](pool[pooled]));
      return (!dialect || own === dialect) && (!status || statuses[index] === status) && meetsNeed;
    });
    return (
      suits &&
      path.startsWith(folder) &&
      (!licence || data.licenseFilters[licence].includes(licenseSet)) &&
      (!code || causesOf[position].some((cause) => passesCodeFilter(cause, filters)))
    );
  });
}

/** @param {number} position @returns {?number} Millions of operations for a frame. */
function costOf(position) {
  const pooled = data.presets[position].needs.findLast((needs) => needs !== null);
  return pooled === undefined ? null : pool[pooled].cost;
}

/** Presets with no cost come last. @param {number[]} presets @param {string} order */
function ordered(presets, order) {
  const sign = order === "dearest" ? -1 : 1;
  const rank = (/** @type {number} */ position) => sign * (costOf(position) ?? sign * Number.MAX_VALUE);
  return order ? presets.toSorted((a, b) => rank(a) - rank(b)) : presets;
}

/** @param {number[]} presets @param {number} dialect */
function coverage(presets, dialect) {
  const counts = STATUSES.map((status) => {
    return { status, number: presets.filter((position) => data.presets[position].statuses[dialect] === status).length };
  }).filter(({ number }) => number > 0);
  const parts = counts.map(({ status, number }) => {
    const part = make(`span.${status}`);
    part.style.flexGrow = String(number);
    return part;
  });
  const text = counts.map(({ status, number }) => `${NUMBER.format(number)} ${status}`).join(", ");
  return make("div", make("div.bar", ...parts), make("span.dim", text));
}

/** @param {number} position */
function picture(position) {
  const jpeg = document.getElementById(`thumbnail-${position}`)?.textContent;
  if (!jpeg) return make("p.picture", "No picture");
  return Object.assign(make("img.picture"), { src: `data:image/jpeg;base64,${jpeg}`, alt: "" });
}

/** @param {number} position */
function badges(position) {
  const { statuses } = data.presets[position];
  const marks = groups(data.dialects, (dialect) => statuses[data.dialects.indexOf(dialect)]).map(
    ([status, dialects]) => {
      return make(
        `span.badge.${status}`,
        dialects.length === statuses.length ? status : `${status}: ${dialects.join(", ")}`,
      );
    },
  );
  const warnings = causesOf[position].filter((cause) => cause.finding.severity === "warning").length;
  const chain = data.presets[position].chain;
  if (warnings > 0) marks.push(make("span.badge.warning", count(warnings, "warning")));
  if (chain !== null) marks.push(make("span.badge.skipped", count(pool[chain].passes.length, "pass")));
  const cost = costOf(position);
  if (cost !== null) marks.push(make("span.badge.skipped", `${NUMBER.format(Math.round(cost))} M operations`));
  return make("span.badges", ...marks);
}

/** @param {number} position */
const presetLink = (position) => link(data.presets[position].path, { preset: data.presets[position].path });

/** @param {number[]} presets */
function presetsView(presets) {
  return lazily(make(data.isGallery ? "div.gallery" : "div.list"), presets, (position) => {
    const name = presetLink(position);
    const card = make("div.card", ...(data.isGallery ? [picture(position)] : []), name, badges(position));
    card.onclick = () => name.click();
    return card;
  });
}

/** @param {Finding} finding */
const describe = ({ file, line, message }) => [make("span.dim", `${file}:${line} `), message];

/** What names a cause in the address. @param {Cause} cause */
const keyOf = ({ finding }) => `${finding.file}:${finding.line}:${finding.code}`;

/** @param {Cause} cause */
function causeItem(cause) {
  const { finding, presets, dialects } = cause;
  if (presets.length === 0) return make("li", ...describe(finding));
  const reach = make("span.dim", `${count(presets.length, "preset")} in ${dialects.join(", ")}`);
  const list = folded([reach], () => lazily(make("ul"), presets, (position) => make("li", presetLink(position))));
  list.dataset.cause = keyOf(cause);
  list.toggleAttribute("open", field("cause").value === keyOf(cause));
  reach.parentElement?.addEventListener("click", (event) => {
    event.preventDefault();
    field("cause").value = list.hasAttribute("open") ? "" : keyOf(cause);
    navigate();
  });
  return make("li", ...describe(finding), list);
}

/** @param {Cause} cause */
const isOpen = (cause) => keyOf(cause) === field("cause").value;

/** @param {Cause[]} causes With one message. */
function repeatsItem(causes) {
  const summary = [causes[0].finding.message, make("span.dim", ` in ${count(causes.length, "place")}`)];
  const places = folded(summary, () => lazily(make("ul"), causes, causeItem, causes.findIndex(isOpen)));
  places.toggleAttribute("open", causes.some(isOpen));
  return make("li", places);
}

/** Those that touch most presets come first. @param {Cause[]} causes With one code. */
function causeList(causes) {
  const rows = groups(causes, ({ finding }) => finding.message).flatMap(([, alike]) => {
    const files = new Set(alike.map(({ finding }) => finding.file));
    return files.size >= FILES_OF_A_GROUP ? [alike] : alike.map((cause) => [cause]);
  });
  const weight = (/** @type {Cause[]} */ row) => row.reduce((sum, cause) => sum + cause.presets.length, 0);
  rows.sort((a, b) => weight(b) - weight(a));
  const draw = (/** @type {Cause[]} */ row) => (row.length > 1 ? repeatsItem(row) : causeItem(row[0]));
  const needed = rows.findIndex((row) => row.some(isOpen));
  return lazily(make("ul"), rows, draw, needed);
}

/** @param {Cause[]} causes */
function findingsView(causes) {
  const byCode = groups(causes, ({ finding }) => `${finding.severity} ${finding.code}`);
  const sections = byCode.map(([, members]) => {
    const { severity, code } = members[0].finding;
    const summary = [
      make(`span.badge.${severity}`, code),
      ` ${count(members.length, "cause")}. `,
      make("span.dim", data.fixes[code] ?? ""),
    ];
    const section = folded(summary, () => causeList(members));
    section.classList.add("group");
    section.toggleAttribute("open", severity === "error" || byCode.length === 1 || members.some(isOpen));
    return section;
  });
  return make("div", ...sections);
}

/** @param {number[]} presets */
function coverageView(presets) {
  const parent = field("folder").value;
  const folders = groups(presets, (position) => folderOf(position, parent)).sort(([a], [b]) => (a < b ? -1 : 1));
  const rows = folders.map(([folder, members]) => {
    const name = folder === parent ? folder || "./" : link(folder, { folder });
    return [name, NUMBER.format(members.length), ...data.dialects.map((_, dialect) => coverage(members, dialect))];
  });
  return table(["Folder", "Presets", ...data.dialects], rows);
}

/** @param {Preset} preset */
function needsTable(preset) {
  /** @type {(?Needs)[]} */
  const all = preset.needs.map((pooled) => (pooled === null ? null : pool[pooled]));
  const known = all.find(Boolean);
  if (!known) return [];
  const yesNo = (/** @type {?boolean} */ flag) => (flag === null ? "" : flag ? "yes" : "no");
  const sizes = `${known.memory.input.join("x")} to ${known.memory.viewport.join("x")}`;
  /** @type {[string, (needs: Needs) => Child][]} */
  const rows = [
    ["Uniform vectors: vertex, fragment", (needs) => `${needs.vertex_vectors}, ${needs.fragment_vectors}`],
    ["Varyings", (needs) => needs.varyings],
    ["Texture units", (needs) => needs.samplers],
    ["Target formats", (needs) => needs.formats.join(", ")],
    [`Target memory, ${sizes}`, (needs) => `${(needs.memory.bytes / 2 ** 20).toFixed(1)} MiB`],
    [`Millions of operations a frame, ${sizes}`, (needs) => NUMBER.format(needs.cost)],
    ["Mipmaps", (needs) => yesNo(needs.mipmaps)],
    ["Derivatives", (needs) => yesNo(needs.derivatives)],
    ["Frames of history", (needs) => needs.history],
    ["Keeps to Appendix A", (needs) => yesNo(needs.appendix_a)],
  ];
  const cells = rows.map(([name, cell]) => [name, ...all.map((needs) => (needs ? cell(needs) : ""))]);
  return [make("h3", "Needs"), table(["", ...data.dialects], cells)];
}

/** @param {Preset} preset */
function chainTables(preset) {
  if (preset.chain === null || preset.values === null) return [];
  /** @type {Chain} */
  const chain = pool[preset.chain];
  /** @type {Map<number, number>} */
  const values = new Map(pool[preset.values]);
  const passes = chain.passes.map((pooled, index) => {
    /** @type {Pass} */
    const pass = pool[pooled];
    const scale = [...new Set([pass.scale_x, pass.scale_y].map((axis) => `${axis.scale_type} ${axis.factor}`))].join(
      ", ",
    );
    return [index, pass.shader, pass.alias ?? "", pass.filter, pass.wrap_mode, scale, pass.format ?? "integer"];
  });
  const parameters = /** @type {number[]} */ (pool[chain.parameters]).map((pooled, index) => {
    /** @type {Parameter} */
    const { id, description, initial, minimum, maximum, step } = pool[pooled];
    const value = values.get(index) ?? initial;
    return [id, description, value === initial ? value : make("b", value), initial, `${minimum} to ${maximum}`, step];
  });
  const ofPasses = [make("h3", "Passes"), table(["", "Shader", "Alias", "Filter", "Wrap", "Scale", "Target"], passes)];
  if (parameters.length === 0) return ofPasses;
  return [...ofPasses, make("h3", "Parameters"), parameterTable(parameters)];
}

/** @param {Child[][]} rows Each starts with an id and a description. */
function parameterTable(rows) {
  const search = Object.assign(document.createElement("input"), { type: "search", placeholder: "Search parameters" });
  search.ariaLabel = search.placeholder;
  const holder = make("div");
  const show = () => {
    const found = rows.filter(([id, description]) => hasAll(`${id} ${description}`, wordsOf(search.value)));
    holder.replaceChildren(table(["Id", "Description", "Value", "Initial", "Range", "Step"], found));
  };
  search.oninput = show;
  show();
  return make("div", search, holder);
}

function showDetails() {
  const position = data.presets.findIndex((preset) => preset.path === field("preset").value);
  if (position < 0) return dialog.close();
  const preset = data.presets[position];
  const findings = lazily(make("ul"), causesOf[position], ({ finding, dialects }) => {
    const only = dialects.length < data.dialects.length ? ` (${dialects.join(", ")})` : "";
    const fix = make("p.dim", data.fixes[finding.code] ?? "");
    return make("li", make(`span.badge.${finding.severity}`, finding.code), " ", ...describe(finding), only, fix);
  });
  const close = make("div.close", link("Close", { preset: "" }));
  const drawn = !data.isGallery
    ? ""
    : preset.undrawn
      ? make("p.dim", `No picture: ${preset.undrawn}`)
      : make("p", picture(position));
  const licences = preset.licences.length > 0 ? make("p.dim", `Licences: ${preset.licences.join(", ")}`) : "";
  const hasArtifact = preset.statuses.some((status) => status === "ok" || status === "approximate");
  const load = hasArtifact ? make("code", `local preset = assert(${preset.load})`) : "";
  const head = [close, make("h2", preset.path), make("p", badges(position)), licences, drawn, load];
  const ofFindings = folded([count(causesOf[position].length, "finding")], () => findings);
  ofFindings.toggleAttribute("open", causesOf[position].length <= FINDINGS_UNFOLDED || !hasArtifact);
  const body = [causesOf[position].length > 0 ? ofFindings : "", ...needsTable(preset), ...chainTables(preset)];
  dialog.replaceChildren(...head, ...body);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

/**
 * Each with only the presets and dialects that pass. A word of the search may be in the finding or in a preset's path.
 * @param {Filters} filters
 */
function filteredCauses(filters) {
  const passing = new Set(filtered(filters));
  const isNarrowed = Boolean(filters.status || filters.need || filters.licence);
  return allCauses.flatMap((cause) => {
    const { file, line, code, message } = cause.finding;
    if (!passesCodeFilter(cause, filters)) return [];
    const text = `${file}:${line} ${code} ${message}`;
    const rest = wordsOf(filters.search).filter((word) => !hasAll(text, [word]));
    const presets = cause.presets.filter((at) => passing.has(at) && hasAll(data.presets[at].path, rest));
    const isLoose = cause.presets.length === 0 && rest.length === 0 && file.startsWith(filters.folder) && !isNarrowed;
    const dialects = cause.dialects.filter((dialect) => !filters.dialect || dialect === filters.dialect);
    return presets.length > 0 || isLoose ? [{ ...cause, presets, dialects }] : [];
  });
}

/** @param {Filters} filters */
function showView(filters) {
  if (filters.tab === "findings") {
    const causes = filteredCauses(filters);
    byId("count").textContent = count(causes.length, "cause");
    byId("view").replaceChildren(findingsView(causes));
    return;
  }
  const words = wordsOf(filters.search);
  const found = filtered(filters).filter((position) => hasAll(data.presets[position].path, words));
  const view = filters.tab === "coverage" ? coverageView : presetsView;
  byId("count").textContent = count(found.length, "preset");
  byId("view").replaceChildren(view(ordered(found, filters.order)));
}

/** @type {Filters} */
let shown = {};
let wasTyping = false;

/** @returns {Filters} */
const currentFilters = () => Object.fromEntries(FIELDS.map((name) => [name, field(name).value]));

function measureFilters() {
  const height = getComputedStyle(form).position === "sticky" ? form.offsetHeight : 0;
  document.documentElement.style.setProperty("--filters-height", `${height}px`);
}

/** Brings the page up to date with the form. */
function show() {
  const filters = currentFilters();
  const changed = FIELDS.filter((name) => filters[name] !== shown[name]);
  shown = filters;
  if (changed.some((name) => !OPENERS.includes(name))) {
    showView(filters);
    measureFilters();
    window.scrollTo(0, Math.min(window.scrollY, byId("view").offsetTop - form.offsetHeight));
  }
  for (const list of byId("view").querySelectorAll("details[data-cause]")) {
    list.toggleAttribute("open", list.getAttribute("data-cause") === filters.cause);
  }
  if (changed.includes("preset")) showDetails();
}

/** Makes a change of the form a step that Back undoes. A run of keystrokes is one step. */
function navigate() {
  const filters = currentFilters();
  const changed = FIELDS.filter((name) => filters[name] !== shown[name]);
  if (changed.length === 0) return;
  const given = Object.entries(filters).filter(([name, value]) => value && !(name === "tab" && value === FIRST_TAB));
  const isTyping = changed.every((name) => name === "search");
  history[isTyping && wasTyping ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(given)}`);
  wasTyping = isTyping;
  show();
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  field("tab").value = FIRST_TAB;
  FIELDS.forEach((name) => (field(name).value = address.get(name) ?? ""));
  wasTyping = false;
  show();
  // A cause's list is drawn when its section has opened.
  setTimeout(() => byId("view").querySelector("details[data-cause][open]")?.scrollIntoView({ block: "nearest" }));
}

/** @param {string} name @param {Iterable<string>} values */
function addOptions(name, values) {
  new Set(values).forEach((value) => field(name).append(new Option(value, value)));
}

const errors = data.causes.filter((cause) => cause.finding.severity === "error").length;
document.title = `${data.title}: shaderfx check`;
byId("title").textContent = data.title;
byId("totals").textContent =
  `${count(positions.length, "preset")}, ${count(errors, "error")}, ${count(data.causes.length - errors, "warning")}`;
byId("summary").append(
  ...data.dialects.map((name, dialect) => make("div", make("b", name), coverage(positions, dialect))),
);
addOptions(
  "folder",
  data.presets.flatMap(({ path }) => [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index + 1))),
);
addOptions("dialect", data.dialects);
addOptions("status", STATUSES);
addOptions("code", data.causes.map((cause) => cause.finding.code).sort());
addOptions("licence", Object.keys(data.licenseFilters));
addOptions("need", Object.keys(NEED_FILTERS));
if (data.devices.length > 0) byId("devices").textContent = `Held against ${data.devices.join(" and ")}`;
window.onresize = measureFilters;
form.oninput = navigate;
form.addEventListener("submit", (event) => event.preventDefault());
dialog.onclose = () => {
  // The event comes a frame late, when another preset may have been opened.
  if (dialog.open) return;
  field("preset").value = "";
  navigate();
};
window.onpopstate = readAddress;
readAddress();
