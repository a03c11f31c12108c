// The page's text: the side panel, the hover note and the scale bar.

/** A zoom is flat, and so takes in no more than this share of the way around a planet. */
const FLATTEST_SHARE = 0.3;

const byId = (id) => document.getElementById(id);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function showWorld(world) {
  document.title = byId("title").textContent = world.title;
  const blocks = world.blockCells > 1 ? `, read in blocks of ${world.blockCells}` : "";
  const extent = world.wraps ? `A planet ${distance(world.extentM[0])} around` : world.extentM.map(distance).join(" × ");
  byId("extent").textContent = `${extent} · ${world.cells.join(" × ")} cells${blocks}`;
}

/** Shows or hides a section of results. One that shows is brought into sight, wherever the panel was. */
function reveal(id, isShown) {
  byId(id).hidden = !isShown;
  byId("clear").hidden = !(byId("hint").hidden = !!document.querySelector(".result:not([hidden])"));
  if (!isShown) return;
  const [panel, { offsetTop, offsetHeight }] = [byId("panel"), byId(id)];
  panel.scrollTop = Math.min(Math.max(panel.scrollTop, offsetTop + offsetHeight - panel.clientHeight), offsetTop - byId("finder").offsetHeight);
}

function showFigures(id, figures) {
  const figure = ([name, value]) => element("div", element("dt", name), element("dd", value));
  byId(id).replaceChildren(...Object.entries(figures).filter(([, value]) => value).map(figure));
}

function showPlace(world, place) {
  if (place) {
    byId("place-title").textContent = place.title;
    byId("place-kind").textContent = [place.salt ? "Salt lake" : KINDS[place.kind], SITES[place.site]].filter(Boolean).join(" ");
    showFigures("place-figures", placeFigures(world, place));
  }
  reveal("place", !!place);
}

function showTrace(world, trace, pickRiver) {
  if (!trace) return reveal("trace", false);
  const { way, river, catchment } = trace;
  const [first, last] = [way[0], way.at(-1)];
  const onward = world.follow(last.block);
  const fate = world.layers.fate[onward.at(-1).block];
  byId("trace-title").textContent = river?.title ?? "This raindrop";
  byId("story").textContent = story(river ? onward : way, fate, river?.name);
  byId("chart").hidden = way.length < 2;
  showFigures("figures", first.cover === COVER.sea ? { "Depth here": height(first.depthM) } : {
    [river ? "Source" : "Height here"]: height(first.heightM),
    Fall: height(first.heightM - last.heightM),
    Length: distance(last.goneM),
    [river ? "Basin" : "Land draining here"]: area(catchment.areaM2),
    [river ? "Flow at its mouth" : "Flow here"]: flow((river ? last : first).dischargeM3s),
  });

  const offered = !river && (first.river ?? way.findLast((step) => step.river)?.river);
  byId("whole-river").hidden = !offered;
  byId("whole-river").textContent = offered ? `Show all of ${offered.title}` : "";
  byId("whole-river").onclick = () => pickRiver(offered);
  reveal("trace", true);
}

function showRegion(world, region) {
  if (region) {
    const options = `${shellWord(world.folder)} --region ${region.corner.join(",")},${region.size.join("x")}`;
    const widthM = region.size[0] * world.rowCellWidthM[region.corner[1] + (region.size[1] >> 1)];
    byId("region-size").textContent = `${distance(widthM)} × ${distance(region.size[1] * world.cellM[1])}`;
    for (const name of ["zoom", "area"]) {
      byId(`${name}-command`).textContent = `thalweg ${name} ${options} -o ${name}`;
      byId(`copy-${name}`).textContent = "Copy";
    }
    // A planet's cells are too large and too uneven to play on: an area is cut from its zoom.
    byId("area-offer").hidden = world.wraps;
    const fits = !world.wraps || Math.max(widthM, region.size[1] * world.cellM[1]) < FLATTEST_SHARE * world.extentM[0];
    [byId("zoom-offer").hidden, byId("too-round").hidden] = [!fits, fits];
  }
  reveal("region", !!region);
}

function copyCommand(name) {
  const [command, button] = [byId(`${name}-command`), byId(`copy-${name}`)];
  // Where the clipboard is closed to the page, the selection is still there to copy.
  getSelection().selectAllChildren(command);
  button.textContent = "Selected";
  navigator.clipboard?.writeText(command.textContent).then(() => (button.textContent = "Copied"), () => {});
}

/** Shows lines of text by a pixel of the map. Above it, a finger does not hide them. */
function showNote(lines, pixel, canvasSize, isAbove) {
  const note = byId("hover");
  note.hidden = !lines;
  if (!lines) return;
  note.textContent = lines.join("\n");
  [note.style.left, note.style.top] = [note.offsetWidth, note.offsetHeight].map((side, axis) => {
    const [before, after] = [pixel[axis] - 16 - side, pixel[axis] + 16];
    const isBefore = (isAbove && axis === 1 && before > 50) || after + side > canvasSize[axis];
    return `${Math.max(isBefore ? before : after, 4)}px`;
  });
}

function showScale(pixelsAMetre, canvasWidth) {
  const longestM = Math.min(170, canvasWidth / 4) / pixelsAMetre;
  const power = 10 ** Math.floor(Math.log10(longestM));
  const metres = power * ([5, 2].find((step) => step * power <= longestM) ?? 1);
  byId("scale").textContent = distance(metres);
  byId("scale").style.width = `${metres * pixelsAMetre}px`;
}
