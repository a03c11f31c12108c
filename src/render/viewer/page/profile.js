// The long profile: height and discharge against the distance along a way.

const WATER = "#62bdf0";
const PLOT = { top: 22, bottom: 20 };

/** The step of a way that lies under a pixel of the chart. */
function stepAt(canvas, way, pixelX) {
  const goneM = (pixelX / canvas.clientWidth) * way.at(-1).goneM;
  return way.find((step) => step.goneM >= goneM) ?? way.at(-1);
}

function drawProfile(canvas, way, marked) {
  const context = freshContext(canvas);
  const [width, floor] = [canvas.clientWidth, canvas.clientHeight - PLOT.bottom];
  const [first, last] = [way[0], way.at(-1)];
  const mostM3s = way.reduce((most, step) => Math.max(most, step.dischargeM3s), 0);
  const x = (step) => 1 + (step.goneM / (last.goneM || 1)) * (width - 2);
  const up = (share) => floor - 6 - share * (floor - 6 - PLOT.top);
  const y = (step) => up((step.heightM - last.heightM) / (first.heightM - last.heightM || 1));
  const trace = (steps, level) => {
    context.beginPath();
    for (const step of steps) context.lineTo(x(step), level(step));
  };

  trace(way, y);
  Object.assign(context, { strokeStyle: DROP, lineWidth: 3 }).stroke();
  context.lineTo(width - 1, floor);
  context.lineTo(1, floor);
  Object.assign(context, { fillStyle: "#3b3d33" }).fill();

  context.fillStyle = "#4f84a0";
  way.forEach((step, index) => {
    const span = x(way[index + 1] ?? step) - x(step);
    if (step.cover === COVER.lake) context.fillRect(x(step), y(step), span + 0.5, floor - y(step));
  });
  trace(way, (step) => up(step.dischargeM3s / (mostM3s || 1)));
  Object.assign(context, { strokeStyle: WATER, lineWidth: 1.5 }).stroke();
  if (marked) drawDot(context, [x(marked), y(marked)], 4.5, "#fff");

  context.font = "12px system-ui, sans-serif";
  const label = (text, fillStyle, textAlign, baseline) =>
    Object.assign(context, { fillStyle, textAlign }).fillText(text, textAlign === "left" ? 0 : width, baseline);
  label(height((marked ?? first).heightM), DROP, "left", 12);
  label(flow(marked?.dischargeM3s ?? mostM3s), WATER, "right", 12);
  label(marked ? distance(marked.goneM) : "0", "#93a5b5", "left", floor + 16);
  label(distance(last.goneM), "#93a5b5", "right", floor + 16);
}
