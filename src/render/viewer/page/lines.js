// Drawing rivers and roads, which stay sharp at any zoom.

/** Each class of road: its width, its dashes, and the zoom from which it shows. */
const ROADS = {
  track: { width: 1, dashes: [3, 3], zoom: 1.6 },
  road: { width: 1.2, dashes: [], zoom: 0 },
  highway: { width: 2, dashes: [], zoom: 0 },
};
/** A river of more pixels than this is water between two banks. */
const BANKED = 5.5;

/** Calls `draw(line, pixel)` for each line in view, with what turns its points into pixels. */
function inView(stage, lines, draw) {
  for (const lap of stage.world.laps) {
    const pixel = stage.projection(lap);
    for (const line of lines) if (stage.shows(line.bounds.map(pixel), 40)) draw(line, pixel);
  }
}

function drawRivers(context, stage, features, { bankedM, legend: { inks } }) {
  const { world, pixelsAMetre } = stage;
  // The picture has the widest rivers already, and a brook ends at a wide river's bank.
  const isPainted = (point, m3s) => {
    const [block, widthM] = [world.blockAt(point), UNIT_WIDTH_M * Math.sqrt(m3s)];
    const isInRiver = world.layers.depth[block] > 0 && ![COVER.lake, COVER.sea].includes(world.layers.cover[block]);
    return widthM > bankedM ? world.layers.depth[block] > 0 : isInRiver && widthM < world.cellM[1];
  };
  const widthOf = features.riverWidths(pixelsAMetre);
  // One path for each width, in steps of 6 %.
  const paths = new Map();
  inView(stage, features.riverLines, ({ points, flows }, pixel) => {
    let [last, lastStep] = [null, null];
    points.forEach((point, index) => {
      const at = pixel(point);
      if (last && apart(at, last) < 1.5 && index < points.length - 1) return;
      const width = last && stage.shows(boundsOf([last, at]), 40) && !isPainted(point, flows[index]) ? widthOf(flows[index]) : 0;
      const step = width ? Math.round(12 * Math.log2(width)) : null;
      if (width) {
        if (!paths.has(step)) paths.set(step, new Path2D());
        if (step !== lastStep) paths.get(step).moveTo(...last);
        paths.get(step).lineTo(...at);
      }
      [last, lastStep] = [at, step];
    });
  });
  const widths = [...paths].map(([step, path]) => [2 ** (step / 12), path]);
  for (const [lineWidth, path] of widths) Object.assign(context, { lineWidth, strokeStyle: inks.river }).stroke(path);
  for (const [width, path] of widths.filter(([width]) => width > BANKED)) {
    const lineWidth = Math.min(3 * (width - BANKED), width - 2);
    Object.assign(context, { lineWidth, strokeStyle: mixed(inks.river, inks.paper, 0.5) }).stroke(path);
  }
}

function pathOf(stage, lines) {
  const path = new Path2D();
  inView(stage, lines, ({ points }, pixel) => {
    path.moveTo(...pixel(points[0]));
    for (const point of points) path.lineTo(...pixel(point));
  });
  return path;
}

const shownRoads = (stage, features) => features.roadLines.filter((line) => stage.zoomed >= ROADS[line.owner.class].zoom);

function drawRoads(context, stage, features, inks) {
  const lines = shownRoads(stage, features);
  const pen = clamp(Math.sqrt(stage.zoomed * stage.roominess), 0.7, 1.6);
  const paths = Object.entries(ROADS).map(([name, style]) => [style, pathOf(stage, lines.filter((line) => line.owner.class === name))]);
  for (const [{ width }, path] of paths) {
    Object.assign(context, { lineWidth: pen * (width + 1.4), strokeStyle: `${inks.halo}70` }).stroke(path);
  }
  for (const [{ width, dashes }, path] of paths) {
    context.setLineDash(dashes.map((length) => length * pen));
    Object.assign(context, { lineWidth: pen * width, strokeStyle: inks.road }).stroke(path);
  }
  context.setLineDash([]);
}

/** A colour this share of the way from one to another. All are written as #rrggbb. */
function mixed(from, to, share) {
  const [a, b] = [from, to].map((colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)));
  return `rgb(${between(a, b, share).map(Math.round).join()})`;
}
