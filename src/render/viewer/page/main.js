// What is chosen, and what each gesture does to it.

const world = await World.load(JSON.parse(byId("world").textContent));
const features = new Features(world);
/** `note` is a `pixel` under the mouse, or a `point` that was tapped, which moves with the map. */
const state = { view: null, trace: null, place: null, region: null, marked: null, note: null, hasNames: true };
const FALL_MS = matchMedia("(prefers-reduced-motion)").matches ? 1 : 900;
/** How many pixels beside a river or a name still count as on it. */
const AIM = { mouse: 3, key: 3, pen: 6, touch: 10 };
let labels = null;
let isFrameAsked = false;

function redraw() {
  if (isFrameAsked) return;
  isFrameAsked = true;
  requestAnimationFrame(() => {
    isFrameAsked = false;
    if (!state.view) return;
    const progress = state.trace ? Math.min((performance.now() - state.trace.began) / FALL_MS, 1) : 1;
    labels = drawMap(stage, features, state, progress);
    showScale(stage.pixelsAMetre / world.widening(stage.centre[1]), stage.size[0]);
    if (state.trace) drawProfile(byId("profile"), state.trace.way, state.marked);
    refreshNote();
    if (progress < 1) redraw();
  });
}

/** What is drawn at a pixel, or null off the map. A river's line counts before the cell under it. */
function spotAt(pixel, aim) {
  const point = world.wrapped(stage.point(pixel));
  const block = world.blockAt(point);
  if (block === null) return null;
  const ground = world.read(block);
  const onRiver = features.riverAt(point, stage.pixelsAMetre, aim);
  const isOpenWater = ground.cover === COVER.sea || ground.cover === COVER.lake;
  const river = (isOpenWater ? features.riverAt(point, stage.pixelsAMetre, 0.5) : onRiver) && onRiver;
  const channel = river && { ...world.read(river.block), ...river, cover: world.layers.cover[river.block] === COVER.stream ? COVER.stream : COVER.river };
  const reachM = (aim + 1) / stage.pixelsAMetre;
  const road = state.view.hasRoads && features.nearest(shownRoads(stage, features), point, reachM, () => reachM)?.line.owner;
  const crossing = road && road.crossings.find(({ at }) => apart(world.beside(point, at), point) < 3 * reachM);
  const place = labels?.at(pixel, aim / 2);
  return { ...(channel || ground), place: place !== river?.river && place, road, crossing, degrees: world.degreesAt(point) };
}

function refreshNote() {
  const { note, view } = state;
  const pixel = note && (note.pixel ?? stage.pixel(world.beside(stage.centre, note.point)));
  const spot = view && pixel && stage.shows([pixel, pixel], 1) && (note.spot ?? spotAt(pixel, AIM.mouse));
  showNote(spot && noteLines(world, spot, view.name), pixel, stage.size, !!note?.point);
  stage.canvas.style.cursor = spot?.place ? "pointer" : "";
}

function hover(pixel) {
  state.note = pixel && { pixel };
  refreshNote();
}

function click(pixel, how) {
  const spot = state.view && spotAt(pixel, AIM[how]);
  if (how !== "mouse") state.note = spot && { point: stage.point(pixel), spot };
  if (!spot) return select({});
  if (spot.place && how !== "key") return choose(spot.place, false);
  select({ trace: traceOf(world.follow(spot.block), spot.block) });
}

/** A way, and the land that drains to `outlet`. */
function traceOf(way, outlet, river) {
  return { way: features.alongLines(way), river, catchment: shapeOf(world, world.catchment(outlet)), began: performance.now() };
}

function traceOfRiver(river) {
  const way = world.follow(river.source, river.mouth);
  // In blocks, a small river's last may belong to the larger one that it joins.
  const own = way.slice(0, way.findLastIndex((step) => step.river === river) + 1 || 1);
  // The report measures straight across lakes, and in cells rather than blocks.
  const stretch = (river.km * 1000) / (own.at(-1).goneM || 1);
  for (const step of own) step.goneM *= stretch;
  return traceOf(own, own.at(-1).block, river);
}

function select({ trace = null, place = null }) {
  Object.assign(state, { trace, place, marked: null });
  endSearch();
  showPlace(world, place);
  showTrace(world, trace, choose);
  redraw();
}

/** Selects anything that has a name, and by default brings it into view. */
function choose(place, moves = true) {
  select(place.kind === "river" ? { trace: traceOfRiver(place) } : { place });
  if (!moves) return;
  state.note = null;
  const onRoads = place.stretches?.flatMap((road) => road.lines[0].bounds);
  const points = state.trace?.way.map((step) => step.at) ?? place.spine?.points ?? onRoads;
  if (points) return stage.fit(...boundsOf(points.map((at, _, [first]) => (onRoads ? world.beside(first, at) : at))), 0.5);
  const reachM = place.areaM2 ? 2 * Math.sqrt(place.areaM2) : world.extentM[1] / (place.kind === "sea" ? 3 : 12);
  stage.fit(...[-1, 1].map((sign) => place.at.map((metres) => metres + sign * Math.max(reachM, 20 * world.blockM[1]))));
}

function setBox(corner, opposite, isDone) {
  const ends = world.cells.map((count, axis) => {
    const [from, to] = [corner, opposite].map((point) => point[axis] / world.cellM[axis]).sort((a, b) => a - b);
    if (axis === 0 && world.wraps) {
      return [((Math.floor(from) % count) + count) % count, clamp(Math.ceil(to) - Math.floor(from), 2, count)];
    }
    const first = clamp(Math.floor(from), 0, count - 2);
    return [first, clamp(Math.ceil(to), first + 2, count) - first];
  });
  state.region = { corner: ends.map(([first]) => first), size: ends.map(([, count]) => count) };
  endSearch();
  showRegion(world, state.region);
  if (isDone) byId("box").ariaPressed = stage.isBoxing = false;
  redraw();
}

function clear() {
  Object.assign(state, { region: null, note: state.note?.pixel && state.note });
  showRegion(world, null);
  select({});
}

function addView(view) {
  const button = byId("views").appendChild(element("button", view.name));
  const isMap = view.name === "map";
  Object.assign(view, {
    picture: Object.assign(new Image(), { src: `data:image/jpeg;base64,${view.jpeg}` }),
    // These two pictures show the channels themselves.
    hasRivers: !["flow", "carving"].includes(view.name),
    hasRoads: isMap,
    kinds: isMap ? Object.keys(LETTERING) : view.name === "flow" ? [] : ["city", "sea", "river", "lake"],
  });
  button.onclick = async () => {
    for (const other of byId("views").children) other.ariaPressed = other === button;
    await view.picture.decode();
    if (button.ariaPressed !== "true") return;
    showLegend((state.view = view), features);
    redraw();
  };
  return button;
}

function mark(step) {
  state.marked = step;
  redraw();
}

function refreshList() {
  const isSearching = byId("panel").classList.toggle("searching", byId("search").value.trim() !== "");
  showList(features, choose);
  if (isSearching) byId("panel").scrollTop = Math.min(byId("panel").scrollTop, byId("extent").offsetTop);
}

/** Gives the panel back to the results, and the keys back to the map. */
function endSearch() {
  byId("search").blur();
  if (!byId("search").value) return;
  byId("search").value = "";
  refreshList();
}

/** Enter takes the first result, and the arrows go through them. */
function keyInPanel(event) {
  const stops = [byId("search"), ...byId("list").querySelectorAll("button")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!byId("search").value.trim()) return;
  if (step) stops[stops.indexOf(event.target) + step]?.focus();
  else if (event.key === "Enter" && event.target === stops[0]) stops[1]?.click();
  else return;
  event.preventDefault();
}

const stage = new Stage(byId("map"), world, { move: redraw, hover, click, box: setBox });
byId("zoom-in").onclick = () => stage.zoom(1.5);
byId("zoom-out").onclick = () => stage.zoom(1 / 1.5);
byId("zoom-fit").onclick = () => stage.fit();
byId("box").onclick = () => (byId("box").ariaPressed = stage.isBoxing = !stage.isBoxing);
byId("names").onclick = () => {
  byId("names").ariaPressed = state.hasNames = !state.hasNames;
  redraw();
};
byId("clear").onclick = clear;
for (const name of ["zoom", "area"]) byId(`copy-${name}`).onclick = () => copyCommand(name);
byId("search").oninput = refreshList;
byId("panel").onkeydown = keyInPanel;
byId("profile").onpointerdown = byId("profile").onpointermove = (event) => mark(stepAt(event.target, state.trace.way, event.offsetX));
byId("profile").onpointerleave = (event) => event.pointerType === "mouse" && mark(null);
// A button that was clicked does not keep the Enter key from the map.
addEventListener("click", (event) => event.detail > 0 && event.target.closest("button, summary")?.blur());
addEventListener("keydown", (event) => {
  if (event.key === "Escape") (event.target === byId("search") ? endSearch : clear)();
  if (event.key !== "/" || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
});

showWorld(world);
refreshList();
await world.views.map(addView)[0]?.onclick();
document.body.dataset.ready = "";
