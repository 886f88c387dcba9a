"use strict";
// The exported page. Documents' text only ever goes into textContent.
const { rows, columns, tile, regionOfCell, names, unit, documents } = JSON.parse(document.getElementById("data").textContent);
const [map, search, heading, list] = ["map", "search", "heading", "list"].map((id) => document.getElementById(id));
const ROW = tile.row_height, TURN = 2 * Math.PI / tile.sides, RADIUS = 0.5 / Math.cos(TURN / 2), PAGE = 200;
const WIDTH = columns + tile.shift;
const fold = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
const searchable = documents.map(([, ...texts]) => fold(texts.join(" ")));
const centre = (cell) => { const row = Math.floor(cell / columns); return [(cell % columns) + (row % 2) * tile.shift, row * ROW]; };
const corner = ([x, y], k, r) => [x + r * Math.cos((k - 0.5) * TURN), y + r * Math.sin((k - 0.5) * TURN)];
const counted = (n) => `${n.toLocaleString("en")} ${unit}${n === 1 ? "" : "s"}`;
let selected = new Set();

function add(parent, tag, text = "", attributes = {}) {
  const node = document.createElementNS(parent.namespaceURI, tag);
  node.textContent = text;
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return parent.appendChild(node);
}

function tally(items) {
  const counts = new Array(rows * columns).fill(0);
  for (const [cell] of items) counts[cell]++;
  return [counts, counts.reduce((a, b) => Math.max(a, b), 1)];
}

function drawBorders() {
  let path = "";
  regionOfCell.forEach((region, cell) => {
    const at = centre(cell);
    for (let k = 0; k < tile.sides / 2; k++) {
      const row = Math.floor(cell / columns) + (k ? 1 : 0);
      const column = Math.round(at[0] + Math.cos(k * TURN) - (row % 2) * tile.shift);
      if (row < rows && column >= 0 && column < columns && regionOfCell[row * columns + column] !== region)
        path += `M${corner(at, k, RADIUS)}L${corner(at, k + 1, RADIUS)}`;
    }
  });
  add(map, "path", "", { id: "borders", d: path });
}

function drawNames() {
  const size = Math.max(rows, columns, 8) / 48, taken = [];
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  const regions = names.map((name, region) => [name, cellsOf(region).map(centre)]).sort((a, b) => a[1].length - b[1].length);
  for (const [name, places] of regions) {
    const mean = [0, 1].map((axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length);
    const gap = ([x, y]) => Math.hypot(x - mean[0], y - mean[1]);
    const label = add(map, "text", "", { "font-size": size });
    name.split(", ").forEach((line, n) => add(label, "tspan", line, { x: 0, y: n * size * 1.15 }));
    const { x, y, width, height } = label.getBBox();
    const boxes = places.sort((a, b) => gap(a) - gap(b)).slice(0, 60).map(([across, down]) =>
      ({ x: Math.max(-0.6, Math.min(across + x, WIDTH - 0.4 - width)), y: down + y, width, height }));
    const box = boxes.find((each) => !taken.some((other) => overlap(each, other)));
    if (box) { taken.push(box); label.setAttribute("transform", `translate(${box.x - x} ${box.y - y})`); } else label.remove();
  }
}

const cellsOf = (region) => regionOfCell.flatMap((own, cell) => (own === region ? [cell] : []));

function select(cells) {
  selected = new Set(cells);
  show();
}

function listFrom(items, start) {
  for (const [, title, details, text] of items.slice(start, start + PAGE)) {
    const entry = add(list, "details");
    add(entry, "summary", title);
    add(entry, "small", details);
    add(entry, "p", text);
  }
  if (items.length > start + PAGE)
    add(list, "button", "Show more").onclick = (event) => { event.target.remove(); listFrom(items, start + PAGE); };
}

function show() {
  const wanted = fold(search.value).split(/["“”]/).flatMap((part, n) => (n % 2 ? [part.trim()] : part.split(" "))).filter(Boolean);
  const found = documents.filter((_, at) => wanted.every((words) => searchable[at].includes(words)));
  const [counts, most] = tally(found);
  polygons.forEach((polygon, cell) => {
    const lit = wanted.length && counts[cell];
    polygon.style.fill = lit ? "var(--accent)" : "var(--ink)";
    polygon.style.fillOpacity = lit ? 0.25 + 0.75 * counts[cell] / most : (wanted.length ? 0.3 : 0.9) * density[cell] / fullest;
    polygon.classList.toggle("selected", selected.has(cell));
  });
  list.replaceChildren();
  if (selected.size || wanted.length) {
    const items = found.filter(([cell]) => !selected.size || selected.has(cell));
    heading.textContent = counted(items.length) + (selected.size ? ` in ${names[regionOfCell[[...selected][0]]]}` : " found");
    add(list, "button", "← All regions").onclick = () => { search.value = ""; select([]); };
    listFrom(items, 0);
  } else {
    heading.textContent = `${counted(documents.length)}, by region`;
    const sizes = names.map((_, region) => [cellsOf(region).reduce((sum, cell) => sum + density[cell], 0), region]);
    for (const [size, region] of sizes.filter(([size]) => size).sort((a, b) => b[0] - a[0]))
      add(list, "button", `${names[region]} (${size.toLocaleString("en")})`).onclick = () => select(cellsOf(region));
  }
}

const [density, fullest] = tally(documents);
map.setAttribute("viewBox", `-0.7 -0.7 ${WIDTH + 0.4} ${(rows - 1) * ROW + 1.4}`);
const polygons = regionOfCell.map((_, cell) => {
  const points = Array.from({ length: tile.sides }, (_, k) => corner(centre(cell), k, RADIUS * 0.94)).join(" ");
  const polygon = add(map, "polygon", "", { points });
  add(polygon, "title", counted(density[cell]));
  polygon.onclick = () => select(selected.size === 1 && selected.has(cell) ? [] : [cell]);
  return polygon;
});
drawBorders();
drawNames();
search.oninput = () => select([]);
show();
