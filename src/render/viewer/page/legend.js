// The legend of the view, which stays on the screen.

const LEGEND_SIGN = [22, 14];

/** Shows a view's colours, and the signs that are drawn over it. */
function showLegend(view, features) {
  const { bars, patches, inks } = view.legend;
  const stroke = (strokeStyle, lineWidth, dashes = []) => (context) => {
    context.setLineDash(dashes);
    Object.assign(context, { strokeStyle, lineWidth }).stroke(new Path2D(`M1 7H${LEGEND_SIGN[0] - 1}`));
  };
  const signs = [];
  for (const kind of view.kinds.filter((kind) => LETTERING[kind].sign && features.byKind[kind].length > 0)) {
    signs.push([KINDS[kind], (context) => drawSign(context, kind, [11, 7], inks)]);
  }
  for (const [name, { width, dashes }] of Object.entries(ROADS).reverse()) {
    if (view.hasRoads && features.world.roads.some((road) => road.class === name)) signs.push([capital(name), stroke(inks.road, width, dashes)]);
  }
  if (view.hasRivers && features.riverLines.length > 0) signs.push(["River", stroke(inks.river, 2)]);
  for (const { colour, label } of patches) {
    signs.push([label, (context) => Object.assign(context, { fillStyle: colour }).fillRect(1, 1, 20, 12)]);
  }
  Object.assign(byId("legend").style, { background: inks.paper, color: inks.names });
  byId("key").replaceChildren(...bars.map(legendBar), element("ul", ...signs.map(legendSign)));
}

function legendBar({ caption, colours, ticks }) {
  const bar = element("div");
  bar.style.background = `linear-gradient(to right, ${colours.join()})`;
  /** The share of the bar that a letter takes. */
  const LETTER = 0.04;
  let free = -Infinity;
  const numbers = ticks.flatMap(({ at, label }) => {
    const left = clamp(at - (LETTER * label.length) / 2, 0, 1 - LETTER * label.length);
    if (left < free) return [];
    free = left + LETTER * (label.length + 0.8);
    const number = element("span", label);
    Object.assign(number.style, { left: `${100 * left}%`, width: `${100 * LETTER * label.length}%` });
    return [number];
  });
  return element("figure", element("figcaption", caption), bar, element("p", ...numbers));
}

function legendSign([label, draw]) {
  const [width, height] = LEGEND_SIGN.map((pixels) => Math.round(pixels * devicePixelRatio));
  const canvas = Object.assign(element("canvas"), { width, height });
  canvas.getContext("2d").scale(devicePixelRatio, devicePixelRatio);
  draw(canvas.getContext("2d"));
  return element("li", canvas, label);
}
