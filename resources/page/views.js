// The lists and the reader. The address holds the whole view. Users' text only goes into text nodes.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent), { regions, unit } = data;
const [list, reader, controls] = ["list", "reader", "controls"].map(byId);
const FILTERS = ["q", "label", "tag", "from", "to"], AT_A_TIME = 50, SNIPPET = 220, MOST_PERIODS = 60;
const counted = (n, noun = "document") => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

const documents = data.documents.map(([title, date, labels, tags, own], number) => {
  const each = { number, title, date, labels, tags };
  each.passages = own.map(([cell, region, rank, place, text], at) => ({ cell, region, rank, place, text, at, owner: each }));
  return each;
});
const passages = documents.flatMap((each) => each.passages);
const searchFor = Searcher(data, documents);
let state = {}, search = null, found = passages, density, lit, isTyping = false, zooming, step;

function add(parent, tag, text = "", attributes = {}) {
  const node = document.createElementNS(parent.namespaceURI, tag);
  node.textContent = text;
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return parent.appendChild(node);
}

// The address

const address = (changes) => `#${new URLSearchParams(Object.entries({ ...state, ...changes }).filter(([, value]) => value !== ""))}`;
const ANOTHER_LIST = { doc: "", at: "" }, NOWHERE = { region: "", cell: "", ...ANOTHER_LIST };
const regionLink = (region) => address({ ...NOWHERE, region });
const readerLink = ({ owner, at }) => address({ doc: owner.number, at: at || "" });

function go(changes, typed = false) {
  if (address(changes) === address({})) return;
  history[typed && isTyping ? "replaceState" : "pushState"](null, "", address(changes));
  show();
  isTyping = typed;
}

function show() {
  places.set(step, [list.scrollTop, scrollY]);
  const before = state, given = new URLSearchParams(location.hash.slice(1));
  state = Object.fromEntries([...FILTERS, "region", "cell", "doc", "at", "zoom"].map((name) => [name, given.get(name) ?? ""]));
  for (const [name, items] of [["region", regions], ["cell", data.regionOfCell], ["doc", documents]])
    if (!(/^\d+$/.test(state[name]) && state[name] in items)) state[name] = "";
  const changed = (...names) => names.some((name) => state[name] !== before[name]);
  clearTimeout(zooming);
  for (const name of FILTERS.filter((name) => changed(name))) {
    controls[name].value = state[name];
    controls[name].classList.toggle("set", state[name] !== "");
  }
  if (changed("q")) search = data.searched ? searchFor(state.q) : null;
  if (changed(...FILTERS)) filter();
  if (changed(...FILTERS, "region", "cell")) showList();
  keepPlace();
  if (changed("q", "doc", "at")) showDocument(before.doc);
  map.choose(state.doc ? documents[state.doc].passages.map(({ cell }) => cell) : state.cell ? [+state.cell] : map.cellsOf[state.region] ?? []);
  map.look(state.zoom);
  map.relink();
  describe(-1);
  isTyping = false;
}

// Back returns to where a list was left. Each step of the history has a number for that.
const places = new Map();
history.scrollRestoration = "manual";

function keepPlace() {
  if (!history.state) history.replaceState(Math.random(), "");
  const [inList, inPage] = places.get(step = history.state) ?? [list.scrollTop, scrollY];
  list.scrollTop = inList;
  scrollTo(0, inPage);
}

// What is found

function tally(own) {
  const counts = new Uint32Array(data.regionOfCell.length);
  for (const { cell } of own) counts[cell]++;
  return counts;
}

function filter() {
  const isKept = (each) => (!search || search.scores.has(each)) && (!state.label || each.labels.includes(state.label))
    && (!state.tag || each.tags.includes(state.tag)) && (!state.from || (each.date && `${each.date}-01-01` >= state.from))
    && (!state.to || (each.date && `${each.date}-01-01`.slice(0, state.to.length) <= state.to));
  found = documents.filter(isKept).flatMap(({ passages }) => {
    const matching = search && passages.length > 1 ? passages.filter(({ text }) => search.spans(text).length) : [];
    return matching.length ? matching : passages;
  });
  lit = search || FILTERS.slice(1).some((name) => state[name]) ? tally(found) : null;
  map.paint(density ??= tally(passages), lit);
}

const isChosen = ({ cell, region }) => (state.cell ? cell === +state.cell : !state.region || region === +state.region);

function describe(cell) {
  const name = regions[data.regionOfCell[cell]]?.name;
  byId("legend").textContent = cell < 0 ? (lit ? `Orange: ${unit}s found` : `Stronger grey: more ${unit}s`)
    : [counted(density[cell], unit), lit && `${lit[cell]} found`, name].filter(Boolean).join(" · ");
}

// The list

function marked(parent, tag, text, attributes, from = 0, to = text.length) {
  const node = add(parent, tag, from ? "…" : "", attributes);
  for (const [start, end] of search?.spans(text) ?? []) {
    if (start < from || end > to) continue;
    node.append(text.slice(from, start));
    add(node, "mark", text.slice(start, from = end));
  }
  node.append(text.slice(from, to), to < text.length ? "…" : "");
  return node;
}

const details = ({ date, labels, tags }) => [date, ...labels, ...tags.map((tag) => `#${tag}`)].filter(Boolean).join(" · ");
const titleOf = ({ title, number }) => title || `Document ${number + 1}`;

function addEntry(own) {
  const [{ owner }] = own, entry = add(list, "div", "", { class: "entry", "data-document": owner.number });
  if (owner.title || !own[0].text) marked(add(entry, "a", "", { href: readerLink(own[0]) }), "b", titleOf(owner));
  add(entry, "small", [details(owner), own.length > 1 && counted(own.length, "passage")].filter(Boolean).join(" · "));
  for (const passage of own.slice(0, 3).filter(({ text }) => text)) {
    const { text, place } = passage, [first] = search?.spans(text)[0] ?? [0];
    const from = first > 80 ? Math.max(text.lastIndexOf(" ", first - 60) + 1, first - 80) : 0;
    const to = text.length < from + SNIPPET + 20 ? text.length : Math.max(text.lastIndexOf(" ", from + SNIPPET), from + SNIPPET - 20);
    const link = add(entry, "a", "", { href: readerLink(passage) });
    marked(link, "p", text, {}, from, to);
    if (place) add(link, "small", place);
  }
}

function addEntries(groups, start) {
  groups.slice(start, start + AT_A_TIME).forEach(addEntry);
  if (groups.length > start + AT_A_TIME)
    add(list, "button", "Show more", { class: "more" }).onclick = ({ target }) => {
      addEntries(groups, start + AT_A_TIME);
      target.nextSibling.querySelector("a").focus();
      target.remove();
    };
}

function addRegions() {
  const members = regions.map(() => new Set());
  for (const { region, owner } of found) members[region].add(owner);
  const total = new Set(found.filter(({ region }) => !regions[region].noise).map(({ owner }) => owner)).size;
  const most = members.reduce((most, own) => Math.max(most, own.size), 1);
  const order = [...regions.keys()].sort((a, b) => regions[a].noise - regions[b].noise || members[b].size - members[a].size);
  for (const region of order.filter((region) => members[region].size)) {
    const { name, noise, quotations } = regions[region], { size } = members[region];
    const entry = add(list, "a", "", { class: "entry region", href: regionLink(region) });
    add(entry, "span", `${size.toLocaleString("en")} · ${noise ? "set aside" : `${(100 * size / total).toFixed(1)}%`}`, { class: "share" });
    add(entry, "b", name);
    add(entry, "div", "", { class: "bar", style: `width: ${100 * size / most}%` });
    for (const [, , text] of quoted(quotations).slice(0, 1)) add(entry, "q", text);
  }
}

const quoted = (quotations) => quotations.filter(([number, at]) => found.includes(documents[number].passages[at]));

function showList() {
  const chosen = found.filter(isChosen).sort((a, b) => (search ? search.scores.get(b.owner) - search.scores.get(a.owner) : 0) || a.rank - b.rank);
  const groups = [...Map.groupBy(chosen, ({ owner }) => owner).values()];
  const region = regions[state.cell ? data.regionOfCell[state.cell] : state.region], isOverview = !region && !search;
  list.replaceChildren();
  list.scrollTop = 0;
  if (list.getBoundingClientRect().top < 0) list.scrollIntoView(); // on a phone, the whole page scrolls
  const where = state.cell ? " in this cell" : region ? ` in ${region.name}` : isOverview ? ", by region" : " found";
  add(list, "h2", counted(groups.length) + where, { "aria-live": "polite" });
  if (region) add(list, "a", `${state.cell ? `A cell of ${region.name}` : "This region"} ×`, { class: "chip", href: address(NOWHERE), title: "Show all regions" });
  if (lit) add(list, "a", "Search and filters ×", { class: "chip", href: address({ ...Object.fromEntries(FILTERS.map((name) => [name, ""])), ...ANOTHER_LIST }), title: "Clear them" });
  if (search) add(list, "p", `Searched ${data.searched} for ${search.shown}. The best come first.`, { class: "note" });
  else if (isOverview) add(list, "p", `Choose a region, or a cell of the map.${unit === "passage" ? " A document counts in each region that it has a passage in." : ""}`, { class: "note" });
  else if (!state.cell)
    for (const [number, at, text] of quoted(region.quotations)) add(list, "a", `“${text}”`, { class: "quotation", href: readerLink(documents[number].passages[at]) });
  if (isOverview) addRegions();
  else addEntries(groups, 0);
}

// The reader lies over the list, which keeps its place.

const unwrapped = (text) => text.replace(/(?<=.{30}[^.:!?\s]) ?\n(?=[\p{L}\d(])|(?<=\S) ?\n(?=\p{Ll})/gu, " ");

function showDocument(previous) {
  const each = documents[state.doc], hadFocus = reader.contains(document.activeElement);
  reader.hidden = !(list.inert = Boolean(each));
  if (!each) return hadFocus && list.querySelector(`[data-document="${previous}"] a`)?.focus({ preventScroll: true });
  reader.replaceChildren();
  add(reader, "a", "← Back to the list", { id: "back", href: address(ANOTHER_LIST) });
  marked(reader, "h2", titleOf(each));
  add(reader, "small", details(each));
  const nodes = each.passages.map((passage) => {
    const heading = add(reader, "h3", passage.place && `${passage.place} · `);
    add(heading, "a", regions[passage.region].name, { href: regionLink(passage.region) });
    marked(reader, "p", unwrapped(passage.text), { class: each.passages.length > 1 && passage.at === +state.at ? "chosen" : "" });
    return heading;
  });
  reader.scrollTop = 0;
  if (state.at) nodes[+state.at]?.scrollIntoView();
  reader.focus({ preventScroll: true });
}

// The controls

function offer(name, none, options) {
  controls[name].hidden = !options.length;
  controls[name].append(new Option(none, ""), ...options.map(([value, text]) => new Option(text ?? value, value)));
}

for (const [name, none] of [["label", "Label…"], ["tag", "Tag…"]]) {
  const groups = [...Map.groupBy(documents.flatMap((each) => each[`${name}s`]), String)].sort((a, b) => b[1].length - a[1].length);
  offer(name, none, groups.map(([value, own]) => [value, `${value} (${own.length.toLocaleString("en")})`]));
}
const dates = [...new Set(documents.map(({ date }) => date))].filter(Boolean);
const periods = [10, 7, 4].map((length) => [...new Set(dates.map((date) => date.slice(0, length)))].sort())
  .find((own, step) => own.length <= MOST_PERIODS || step === 2);
for (const [name, none] of [["from", "From…"], ["to", "To…"]]) offer(name, none, periods.length > 1 ? periods.map((period) => [period]) : []);
controls.q.hidden = !data.searched;

const map = MapView(data, {
  describe,
  linkTo: regionLink,
  pick: (cell) => go({ ...NOWHERE, cell: state.cell === `${cell}` ? "" : cell }),
  moved(zoom) {
    state.zoom = zoom;
    clearTimeout(zooming);
    zooming = setTimeout(() => history.replaceState(step, "", address({})), 150); // Safari limits how often
  },
});

let typing;
controls.onsubmit = (event) => {
  event.preventDefault();
  clearTimeout(typing);
  go({ q: controls.q.value }, true);
  isTyping = false;
  controls.q.blur();
};
controls.oninput = ({ target }) => {
  clearTimeout(typing);
  typing = setTimeout(() => go({ [target.name]: target.value, ...ANOTHER_LIST }, target === controls.q), target === controls.q ? 180 : 0);
};
onkeydown = ({ key, target }) => { if (key === "Escape" && target !== controls.q) go(state.doc ? ANOTHER_LIST : NOWHERE); };
// A link keeps the zoom of the moment, not that of when it was made.
onclick = ({ target }) => {
  const link = target.closest("a:not(h1 a)"), given = new URLSearchParams(link?.hash.slice(1));
  if (state.zoom) given.set("zoom", state.zoom); else given.delete("zoom");
  if (link) link.href = `#${given}`;
};
onhashchange = show;
show();
