// The page's text: the side panel, the hover note and the scale bar.

const byId = (id) => document.getElementById(id);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const riverName = (world, river) => river.name ?? `River ${world.rivers.indexOf(river) + 1}`;

function showWorld(world, pickRiver) {
  document.title = byId("title").textContent = world.title;
  const blocks = world.blockCells > 1 ? `, read in blocks of ${world.blockCells}` : "";
  byId("extent").textContent = `${world.extentM.map(distance).join(" × ")} · ${world.cells.join(" × ")} cells${blocks}`;
  byId("longest").hidden = world.rivers.length === 0;
  for (const river of world.rivers.slice(0, 10)) {
    const button = element("button", element("span", riverName(world, river)), element("span", distance(river.km * 1000)));
    button.onclick = () => pickRiver(river);
    byId("rivers").append(element("li", button));
  }
}

function showTrace(world, trace, pickRiver) {
  byId("trace").hidden = !trace;
  byId("hint").hidden = !!trace;
  if (!trace) return;
  const { way, river, catchment } = trace;
  const [first, last] = [way[0], way.at(-1)];
  const onward = world.follow(last.block);
  const fate = world.layers.fate[onward.at(-1).block];
  byId("trace-title").textContent = river ? riverName(world, river) : "This raindrop";
  byId("story").textContent = story(river ? onward : way, fate, river?.name);
  const figures = {
    Length: distance(last.goneM),
    Fall: height(first.heightM - last.heightM),
    [river ? "Basin" : "Land draining here"]: area(catchment.areaM2),
    [river ? "Flow at its mouth" : "Flow here"]: flow((river ? last : first).dischargeM3s),
  };
  const figure = ([name, value]) => element("div", element("dt", name), element("dd", value));
  byId("figures").replaceChildren(...Object.entries(figures).map(figure));

  const offered = !river && (first.river ?? way.findLast((step) => step.river)?.river);
  byId("whole-river").hidden = !offered;
  byId("whole-river").textContent = offered ? `Show all of ${riverName(world, offered)}` : "";
  byId("whole-river").onclick = () => pickRiver(offered);
}

function showRegion(world, region) {
  byId("region").hidden = !region;
  if (!region) return;
  const cells = `${region.corner.join(",")},${region.size.join("x")}`;
  byId("command").textContent = `thalweg area ${shellWord(world.folder)} --region ${cells} -o area`;
  byId("copy").textContent = "Copy";
}

function copyCommand() {
  // Where the clipboard is closed to the page, the selection is still there to copy.
  getSelection().selectAllChildren(byId("command"));
  navigator.clipboard?.writeText(byId("command").textContent).then(
    () => (byId("copy").textContent = "Copied"),
    () => (byId("copy").textContent = "Selected: press Ctrl+C"),
  );
}

function showHover(reading, pixel, canvasSize) {
  const note = byId("hover");
  note.hidden = !reading;
  if (!reading) return;
  note.textContent = hoverText(reading);
  [note.style.left, note.style.top] = [note.offsetWidth, note.offsetHeight].map((side, axis) => {
    const fits = pixel[axis] + 16 + side < canvasSize[axis];
    return `${fits ? pixel[axis] + 16 : pixel[axis] - 16 - side}px`;
  });
}

function showScale(pixelsAMetre) {
  const longestM = 170 / pixelsAMetre;
  const power = 10 ** Math.floor(Math.log10(longestM));
  const metres = power * ([5, 2].find((step) => step * power <= longestM) ?? 1);
  byId("scale").textContent = distance(metres);
  byId("scale").style.width = `${metres * pixelsAMetre}px`;
}
