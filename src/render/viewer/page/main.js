// What is chosen, and what each gesture does to it.

const world = await World.load(JSON.parse(byId("world").textContent));
const state = { view: null, trace: null, region: null, marked: null };
const FALL_MS = matchMedia("(prefers-reduced-motion)").matches ? 1 : 900;
let isFrameAsked = false;

function redraw() {
  if (isFrameAsked) return;
  isFrameAsked = true;
  requestAnimationFrame(() => {
    isFrameAsked = false;
    const progress = state.trace ? Math.min((performance.now() - state.trace.began) / FALL_MS, 1) : 1;
    drawMap(stage, state, progress);
    showScale(stage.pixelsAMetre / world.widening(stage.centre[1]));
    if (state.trace) drawProfile(byId("profile"), state.trace.way, state.marked);
    if (progress < 1) redraw();
  });
}

/** Shows a way, if there is one, and the land that drains to `outlet`. */
function setTrace(way, outlet, river) {
  state.trace = way && { way, river, catchment: shapeOf(world, world.catchment(outlet)), began: performance.now() };
  state.marked = null;
  showTrace(world, state.trace, pickRiver);
  redraw();
}

function dropRain(point) {
  const aimed = world.blockAt(point);
  if (aimed === null) return setTrace(null);
  const block = world.snap(aimed, 3 / stage.pixelsAMetre);
  setTrace(world.follow(block), block);
}

function pickRiver(river) {
  const way = world.follow(river.source, river.mouth);
  // In blocks, a small river's last may belong to the larger one that it joins.
  const own = way.slice(0, way.findLastIndex((step) => step.river === river) + 1 || 1);
  // The report measures straight across lakes, and in cells rather than blocks.
  const stretch = (river.km * 1000) / (own.at(-1).goneM || 1);
  for (const step of own) step.goneM *= stretch;
  setTrace(own, own.at(-1).block, river);
  const [from, to] = [Math.min, Math.max].map((pick) =>
    own.reduce((corner, step) => corner.map((metres, axis) => pick(metres, step.at[axis])), own[0].at),
  );
  stage.fit(from, to, 0.5);
}

function setBox(corner, opposite) {
  const cell = (point, axis) => point[axis] / world.cellM[axis];
  const within = (value, least, most) => Math.min(Math.max(value, least), most);
  const ends = world.cells.map((count, axis) => {
    const [from, to] = [cell(corner, axis), cell(opposite, axis)].sort((a, b) => a - b);
    const first = within(Math.floor(from), 0, count - 2);
    return [first, within(Math.ceil(to), first + 2, count)];
  });
  state.region = { corner: ends.map(([first]) => first), size: ends.map(([first, end]) => end - first) };
  showRegion(world, state.region);
  redraw();
}

function hover(point, pixel) {
  const block = point && world.blockAt(point);
  showHover(block !== null && world.read(world.snap(block, 3 / stage.pixelsAMetre)), pixel, stage.size);
}

function addView({ name, jpeg }) {
  const button = byId("views").appendChild(element("button", name));
  const picture = Object.assign(new Image(), { src: `data:image/jpeg;base64,${jpeg}` });
  button.onclick = async () => {
    for (const other of byId("views").children) other.ariaPressed = other === button;
    await picture.decode();
    if (button.ariaPressed === "true") state.view = picture;
    redraw();
  };
  return button;
}

function mark(step) {
  state.marked = step;
  redraw();
}

const stage = new Stage(byId("map"), world, { move: redraw, hover, click: dropRain, box: setBox });
byId("zoom-in").onclick = () => stage.zoom(1.5);
byId("zoom-out").onclick = () => stage.zoom(1 / 1.5);
byId("zoom-fit").onclick = () => stage.fit();
byId("box").onclick = () => (byId("box").ariaPressed = stage.isBoxing = !stage.isBoxing);
byId("copy").onclick = copyCommand;
byId("profile").onpointermove = (event) => mark(stepAt(event.target, state.trace.way, event.offsetX));
byId("profile").onpointerleave = () => mark(null);
addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  showRegion(world, (state.region = null));
  setTrace(null);
});

showWorld(world, pickRiver);
await world.views.map(addView)[0]?.onclick();
document.body.dataset.ready = "";
