// Drawing the map, and on it the catchment, the raindrop's way, the chosen place and the box.

const DROP = "#ffd257";
const NIGHT = "#0d151d";
const SIDES = [[0, -1], [1, 0], [0, 1], [-1, 0]];

/** A catchment's area, a picture of it with a pixel a block, and its outline in blocks. */
function shapeOf(world, marks) {
  const [width, height] = world.blocks;
  const image = new ImageData(width, height);
  const outline = new Path2D();
  const isMarked = (x, y) => (world.wraps || (x >= 0 && x < width)) && marks[y * width + ((x + width) % width)] === 1;
  for (let block = marks.indexOf(1); block >= 0; block = marks.indexOf(1, block + 1)) {
    const [x, y] = [block % width, Math.floor(block / width)];
    if (world.layers.cover[block] !== COVER.lake) image.data.set([255, 150, 30, 62], block * 4);
    // From the middle of each open side to that of the next, clockwise, which cuts the corners.
    for (const [across, down] of SIDES) {
      if (isMarked(x + across, y + down)) continue;
      const [ahead, turn] = [isMarked(x - down, y + across), isMarked(x + across - down, y + down + across)];
      const next = turn ? [across - down / 2, down + across / 2] : ahead ? [across / 2 - down, down / 2 + across] : [-down / 2, across / 2];
      outline.moveTo(x + 0.5 + across / 2, y + 0.5 + down / 2);
      outline.lineTo(x + 0.5 + next[0], y + 0.5 + next[1]);
    }
  }
  const picture = Object.assign(document.createElement("canvas"), { width, height });
  picture.getContext("2d").putImageData(image, 0, 0);
  return { areaM2: world.areaM2(marks), picture, outline };
}

/** Draws everything, and returns the labels, by which places are picked. */
function drawMap(stage, features, { view, trace, place, region, marked, hasNames }, progress) {
  const context = freshContext(stage.canvas);
  const { extentM, blockM, cellM, laps } = stage.world;
  const { inks } = view.legend;
  const scaled = (lengths) => lengths.map((metres) => metres * stage.pixelsAMetre);
  const pixels = laps.map((lap) => stage.projection(lap));
  const corners = pixels.map((pixel) => [pixel([0, 0]), pixel(extentM)]).filter((box) => stage.shows(box, 0));
  context.imageSmoothingQuality = "high";
  for (const [[left, top], [right, bottom]] of corners) {
    // Whole pixels leave no hairline at a planet's seam.
    context.drawImage(view.picture, Math.floor(left), top, Math.ceil(right) - Math.floor(left), bottom - top);
  }
  if (trace) corners.forEach(([corner]) => drawCatchment(context, trace.catchment, corner, scaled(blockM)));
  if (view.hasRivers) drawRivers(context, stage, features, view);
  if (view.hasRoads) drawRoads(context, stage, features, inks);
  if (place?.stretches) strokeCased(context, DROP, 2.5, pathOf(stage, place.stretches.flatMap((road) => road.lines)));
  if (trace) {
    const way = trace.way.slice(0, Math.max(1, Math.ceil(trace.way.length * progress)));
    pixels.forEach((pixel) => drawWay(context, way.flatMap((step) => step.bends ?? [step.at]).map(pixel)));
  }
  if (place?.at) pixels.forEach((pixel) => drawRing(context, pixel(place.at)));
  const labels = new Labels(context, stage, features, inks, hasNames ? view.kinds : [], place ?? trace?.river);
  for (const pixel of pixels) {
    if (marked) drawDot(context, pixel(marked.at), 6, "#fff");
    if (!region) continue;
    const metres = (cells) => cells.map((count, axis) => count * cellM[axis]);
    const box = new Path2D();
    box.rect(...pixel(metres(region.corner)), ...scaled(metres(region.size)));
    Object.assign(context, { fillStyle: "#ffffff30" }).fill(box);
    strokeCased(context, "#fff", 1.5, box);
  }
  return labels;
}

function drawCatchment(context, { picture, outline }, corner, blockPixels) {
  context.save();
  context.translate(...corner);
  context.scale(...blockPixels);
  context.drawImage(picture, 0, 0);
  context.lineWidth = 1.3 / blockPixels[0];
  context.strokeStyle = "#a3480c";
  context.stroke(outline);
  context.restore();
}

/** Curves through the middles of the steps, which hides the grid. */
function drawWay(context, pixels) {
  const path = new Path2D();
  path.moveTo(...pixels[0]);
  pixels.forEach(([x, y], index) => {
    const [nextX, nextY] = pixels[index + 1] ?? [x, y];
    path.quadraticCurveTo(x, y, (x + nextX) / 2, (y + nextY) / 2);
  });
  strokeCased(context, DROP, 2.5, path);
  drawDot(context, pixels.at(-1), 3.5, DROP);
  drawDot(context, pixels[0], 5.5, DROP);
}

function drawRing(context, pixel) {
  const ring = new Path2D();
  ring.arc(...pixel, 13, 0, 2 * Math.PI);
  strokeCased(context, DROP, 2.5, ring);
}

function drawDot(context, pixel, radius, colour) {
  context.beginPath();
  context.arc(...pixel, radius, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: colour, strokeStyle: NIGHT, lineWidth: 1.5 });
  context.fill();
  context.stroke();
}

/** With a dark edge, to show on any view. */
function strokeCased(context, colour, width, path) {
  Object.assign(context, { strokeStyle: NIGHT, lineWidth: width + 2.5 }).stroke(path);
  Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke(path);
}
