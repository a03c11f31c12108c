// Drawing the map, and on it the catchment, the raindrop's way and the box.

const DROP = "#ffd257";
const NIGHT = "#0d151d";

/** A catchment's area, a picture of it with a pixel a block, and its outline in blocks. */
function shapeOf(world, marks) {
  const [width, height] = world.blocks;
  const image = new ImageData(width, height);
  const outline = new Path2D();
  const side = (x, y, across, down) => {
    outline.moveTo(x, y);
    outline.lineTo(x + across, y + down);
  };
  for (let block = marks.indexOf(1); block >= 0; block = marks.indexOf(1, block + 1)) {
    const [x, y] = [block % width, Math.floor(block / width)];
    image.data.set([255, 150, 30, 62], block * 4);
    if (!marks[block - width]) side(x, y, 1, 0);
    if (!marks[block + width]) side(x, y + 1, 1, 0);
    if (x === 0 || !marks[block - 1]) side(x, y, 0, 1);
    if (x === width - 1 || !marks[block + 1]) side(x + 1, y, 0, 1);
  }
  const picture = Object.assign(document.createElement("canvas"), { width, height });
  picture.getContext("2d").putImageData(image, 0, 0);
  return { areaM2: world.areaM2(marks), picture, outline };
}

function drawMap(stage, { view, trace, region, marked }, progress) {
  const context = freshContext(stage.canvas);
  const { extentM, blockM, cellM } = stage.world;
  const scaled = (lengths) => lengths.map((metres) => metres * stage.pixelsAMetre);
  context.imageSmoothingQuality = "high";
  if (view) context.drawImage(view, ...stage.pixel([0, 0]), ...scaled(extentM));
  if (trace) {
    drawCatchment(context, trace.catchment, stage.pixel([0, 0]), scaled(blockM));
    const way = trace.way.slice(0, Math.max(1, Math.ceil(trace.way.length * progress)));
    drawWay(context, way.map((step) => stage.pixel(step.at)));
  }
  if (marked) drawDot(context, stage.pixel(marked.at), 6, "#fff");
  if (region) {
    const metres = (cells) => cells.map((count, axis) => count * cellM[axis]);
    const box = [...stage.pixel(metres(region.corner)), ...scaled(metres(region.size))];
    context.fillStyle = "#ffffff30";
    context.fillRect(...box);
    context.beginPath();
    context.rect(...box);
    strokeCased(context, "#fff", 1.5);
  }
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
  context.beginPath();
  context.moveTo(...pixels[0]);
  pixels.forEach(([x, y], index) => {
    const [nextX, nextY] = pixels[index + 1] ?? [x, y];
    context.quadraticCurveTo(x, y, (x + nextX) / 2, (y + nextY) / 2);
  });
  strokeCased(context, DROP, 2.5);
  drawDot(context, pixels.at(-1), 3.5, DROP);
  drawDot(context, pixels[0], 5.5, DROP);
}

function drawDot(context, pixel, radius, colour) {
  context.beginPath();
  context.arc(...pixel, radius, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: colour, strokeStyle: NIGHT, lineWidth: 1.5 });
  context.fill();
  context.stroke();
}

/** With a dark edge, to show on any view. */
function strokeCased(context, colour, width) {
  Object.assign(context, { strokeStyle: NIGHT, lineWidth: width + 2.5 }).stroke();
  Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke();
}
