// The map: cells, borders and names, with zoom for mouse, touch and keyboard.
function MapView({ rows, columns, tile, regionOfCell, regions }, { linkTo, describe, pick, moved }) {
  const [stage, svg, names, named] = ["stage", "map", "names", "named"].map(byId);
  const TURN = 2 * Math.PI / tile.sides, REACH = 0.5 / Math.cos(TURN / 2), LEVELS = 12, MOST_OUTLINED = 12000, NEAREST = 140;
  const width = columns + tile.shift + 0.3, height = (rows - 1) * tile.row_height + 2 * REACH + 0.3;
  const middle = [(columns - 1 + tile.shift) / 2, (rows - 1) * tile.row_height / 2];
  const cells = regionOfCell.map((_, cell) => cell), sides = [...Array(tile.sides).keys()];
  const centre = (cell) => { const row = Math.floor(cell / columns); return [cell % columns + (row % 2) * tile.shift, row * tile.row_height]; };
  const corner = ([x, y], k, r) => [x + r * Math.cos((k - 0.5) * TURN), y + r * Math.sin((k - 0.5) * TURN)].map((value) => +value.toFixed(2));
  const shape = (cell) => `M${sides.map((k) => corner(centre(cell), k, 0.94 * REACH)).join("L")}Z`;
  const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
  let view = [1, ...middle], cursor = Math.floor(rows / 2) * columns + Math.floor(columns / 2);

  function cellAt([x, y]) {
    const [[row, column]] = [Math.floor, Math.ceil].map((round) => round(y / tile.row_height)).map((row) => {
      const shift = Math.abs(row % 2) * tile.shift, column = Math.round(x - shift);
      return [row, column, Math.hypot(column + shift - x, row * tile.row_height - y)];
    }).sort((a, b) => a[2] - b[2]);
    return row >= 0 && row < rows && column >= 0 && column < columns ? row * columns + column : -1;
  }

  function edges(own, parts) {
    return own.flatMap((cell) => sides.filter((k) => parts(cell, cellAt(corner(centre(cell), k + 0.5, 1))))
      .map((k) => `M${corner(centre(cell), k, REACH)}L${corner(centre(cell), k + 1, REACH)}`)).join("");
  }
  const outline = (own, inside = new Set(own)) => edges(own, (_, other) => !inside.has(other));

  // The fullest fiftieth share the strongest shade, so that one crowd does not bleach the rest.
  function shade(group, counts, least, most) {
    const sizes = counts.filter(Boolean).sort(), full = sizes[Math.floor(0.98 * (sizes.length - 1))], paths = Array(LEVELS + 1).fill("");
    counts.forEach((count, cell) => { if (count) paths[Math.ceil(LEVELS * Math.min(1, count / full))] += shape(cell); });
    group.replaceChildren();
    paths.forEach((d, level) => d && add(group, "path", "", { d, opacity: least + (most - least) * level / LEVELS }));
  }

  const layers = Object.fromEntries(["cells", "density", "found", "borders", "chosen", "cursor"]
    .map((id) => [id, add(svg, ["density", "found"].includes(id) ? "g" : "path", "", { id })]));
  if (cells.length <= MOST_OUTLINED) layers.cells.setAttribute("d", cells.map(shape).join(""));
  layers.borders.setAttribute("d", edges(cells, (cell, other) => other > cell && regionOfCell[other] !== regionOfCell[cell]));

  const cellsOf = regions.map(() => []);
  for (const cell of cells) cellsOf[regionOfCell[cell]].push(cell);
  const labels = regions.flatMap(({ name }, region) => {
    const places = cellsOf[region].filter((_, at, all) => at % Math.ceil(all.length / 300) === 0).map(centre);
    const mean = [0, 1].map((axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length);
    const gap = ([x, y]) => Math.hypot(x - mean[0], y - mean[1]);
    if (!name) return [];
    const node = add(names, "a", "", { tabindex: -1, draggable: false });
    for (const phrase of name.slice(0, 80).split(", ")) add(node, "span", phrase.replace(/(?=.{19})(.{6,18}) /g, "$1\n"));
    return [{ region, node, places: places.sort((a, b) => gap(a) - gap(b)) }];
  }).sort((a, b) => cellsOf[b.region].length - cellsOf[a.region].length);

  // Zoom and pan

  const fitting = () => Math.min(stage.clientWidth / width, stage.clientHeight / height), scale = () => fitting() * view[0];
  const toScreen = ([x, y]) => [stage.clientWidth / 2 + (x - view[1]) * scale(), stage.clientHeight / 2 + (y - view[2]) * scale()];
  function toMap({ clientX, clientY }) {
    const box = stage.getBoundingClientRect();
    return [view[1] + (clientX - box.x - box.width / 2) / scale(), view[2] + (clientY - box.y - box.height / 2) / scale()];
  }

  function placeNames() {
    const taken = [], [wide, tall] = [stage.clientWidth, stage.clientHeight];
    const overlap = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
    for (const { node, places } of labels) {
      const [w, h] = [node.offsetWidth, node.offsetHeight];
      const box = places.map(toScreen).filter(([x, y]) => x > 0 && x < wide && y > 0 && y < tall)
        .map(([x, y]) => ({ x: clamp(x - w / 2, 0, wide - w), y: clamp(y - h / 2, 0, tall - h), w, h }))
        .find((each) => !taken.some((other) => overlap(each, other)));
      node.style.visibility = box && named.checked ? "" : "hidden";
      if (box) { taken.push(box); node.style.translate = `${box.x}px ${box.y}px`; }
    }
  }

  function look([zoom, x, y]) {
    view[0] = clamp(zoom, 1, Math.max(1, NEAREST / fitting()));
    const seen = [stage.clientWidth / scale(), stage.clientHeight / scale()];
    [x, y].forEach((at, axis) => {
      const slack = Math.max(0, [width, height][axis] - seen[axis]) / 2;
      view[1 + axis] = clamp(at, middle[axis] - slack, middle[axis] + slack);
    });
    if (seen.every(Number.isFinite)) svg.setAttribute("viewBox", [view[1] - seen[0] / 2, view[2] - seen[1] / 2, ...seen].join(" "));
    stage.classList.toggle("zoomed", view[0] > 1);
    placeNames();
  }

  function move(to) {
    look(to);
    moved(view[0] > 1 ? view.map((value) => +value.toFixed(2)).join("_") : "");
  }

  function zoom(factor, [x, y] = view.slice(1)) {
    factor = Math.min(factor, Math.max(1, NEAREST / scale()));
    move([view[0] * factor, x + (view[1] - x) / factor, y + (view[2] - y) / factor]);
  }

  function point(cell) {
    if (cell >= 0) cursor = cell;
    layers.cursor.setAttribute("d", cell >= 0 ? outline([cell]) : "");
    describe(cell);
  }

  const fingers = new Map();
  let travelled = 0;
  stage.onpointerdown = (event) => { if (event.isPrimary) { fingers.clear(); travelled = 0; } fingers.set(event.pointerId, event); };
  onpointerup = onpointercancel = (event) => { fingers.delete(event.pointerId); };
  stage.onpointerleave = () => point(-1);
  stage.onpointermove = (event) => {
    const last = fingers.get(event.pointerId), other = [...fingers.values()].find((each) => each !== last);
    if (!last) return point(cellAt(toMap(event)));
    const [across, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    const span = (one) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    fingers.set(event.pointerId, event);
    travelled += Math.hypot(across, down);
    if (other) zoom(span(event) / span(last) || 1, toMap(other));
    else move([view[0], view[1] - across / scale(), view[2] - down / scale()]);
  };
  stage.onclick = (event) => {
    if (travelled > 6) event.preventDefault();
    else if (!event.target.closest("a") && cellAt(toMap(event)) >= 0) pick(cellAt(toMap(event)));
  };
  stage.onwheel = (event) => { event.preventDefault(); zoom(Math.exp(-clamp(event.deltaY, -60, 60) / 250), toMap(event)); };

  const commands = { "+": () => zoom(1.6), "-": () => zoom(1 / 1.6), 0: () => move([1, ...middle]), Enter: () => pick(cursor) };
  Object.assign(commands, { "=": commands["+"], " ": commands.Enter });
  for (const [key, across, down] of [["Left", -1, 0], ["Right", 1, 0], ["Up", 0, -1], ["Down", 0, 1]])
    commands[`Arrow${key}`] = () => {
      point(clamp(Math.floor(cursor / columns) + down, 0, rows - 1) * columns + clamp(cursor % columns + across, 0, columns - 1));
      move([view[0], ...centre(cursor)]);
    };
  svg.onkeydown = (event) => {
    if (!commands[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    commands[event.key]();
  };
  stage.addEventListener("focusin", () => svg.matches(":focus-visible") && point(cursor));
  for (const [id, key] of [["in", "+"], ["out", "-"], ["fit", 0]]) byId(id).onclick = commands[key];
  named.onchange = placeNames;
  new ResizeObserver(() => look(view)).observe(stage);

  return {
    cellsOf,
    relink() { for (const { node, region } of labels) node.href = linkTo(region); },
    look(address) {
      const wanted = address.split("_").map(Number);
      look(wanted.length === 3 && wanted.every(Number.isFinite) ? wanted : [1, ...middle]);
    },
    paint(density, found) {
      shade(layers.density, density, 0.03, found ? 0.25 : 0.85);
      shade(layers.found, found ?? density.slice(0, 0), 0.2, 1);
    },
    choose(own) { layers.chosen.setAttribute("d", outline(own)); },
  };
}
