// What is drawn as vectors: rivers, roads, and everything that has a name.

/** Each kind of place, the most prominent first, with the words for it. */
const KINDS = {
  city: "City", sea: "Sea", town: "Town", range: "Range", region: "Region", river: "River",
  lake: "Lake", peak: "Peak", village: "Village", hamlet: "Hamlet", road: "Road",
};
/** Rivers are drawn down to the flow at which they are about this many pixels apart. */
const RIVER_SPACING = 24;
/** The width of a channel that carries 1 m³/s. It grows as the square root of the flow. */
const UNIT_WIDTH_M = 6;

const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const between = (a, b, share) => a.map((from, axis) => from + (b[axis] - from) * share);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** The north-west and south-east corners of the box around some points. */
function boundsOf(points) {
  return [Math.min, Math.max].map((pick) => points.reduce((corner, at) => [pick(corner[0], at[0]), pick(corner[1], at[1])]));
}

/** A line in metres. On a planet it runs on past the seam. */
class Line {
  /** `flows` has the discharge at each point of a river. */
  constructor(points, flows) {
    let goneM = 0;
    const gone = points.map((at, index) => (goneM += apart(at, points[index - 1] ?? at)));
    Object.assign(this, { points, flows, gone, lengthM: goneM, bounds: boundsOf(points) });
  }

  /** The first point that lies at least this far along. */
  indexAt(goneM) {
    let [low, high] = [1, this.gone.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      [low, high] = this.gone[middle] < goneM ? [middle + 1, high] : [low, middle];
    }
    return low;
  }

  at(goneM) {
    const index = this.indexAt(goneM);
    const [from, to] = [this.gone[index - 1], this.gone[index]];
    return between(this.points[index - 1], this.points[index], (goneM - from) / (to - from || 1));
  }

  /** The nearest place on the line, if `reachM(index)` of the step before that point gets there. */
  nearest(point, reachM) {
    let best = null;
    for (let index = 1; index < this.points.length; index++) {
      const [[x, y], [toX, toY]] = [this.points[index - 1], this.points[index]];
      const share = clamp(((point[0] - x) * (toX - x) + (point[1] - y) * (toY - y)) / ((toX - x) ** 2 + (toY - y) ** 2 || 1), 0, 1);
      const offM = Math.hypot(x + (toX - x) * share - point[0], y + (toY - y) * share - point[1]);
      if (offM < (best?.offM ?? Infinity) && offM <= reachM(index)) best = { line: this, index, offM };
    }
    return best;
  }
}

class Features {
  /** The length of river that has each flow or more, the greatest flow first. */
  #lengths = [];

  constructor(world) {
    const { x, y, flow } = world.vertices;
    const metres = (cells) => cells.map((count, axis) => count * world.cellM[axis]);
    const line = ([first, count]) => {
      const indices = Array.from({ length: count }, (_, step) => first + step);
      const points = indices.map((index) => metres([x[index] / STEPS_A_CELL, y[index] / STEPS_A_CELL]));
      return new Line(points, indices.map((index) => flowOf(flow[index])));
    };
    const owned = (owner, spans) => spans.map((span) => Object.assign(line(span), { owner }));

    this.world = world;
    world.rivers.forEach((river, index) => {
      const title = river.name ?? `River ${index + 1}`;
      Object.assign(river, { kind: "river", title, lines: owned(river, river.lines), arms: owned(river, river.arms) });
    });
    for (const road of world.roads) {
      road.lines = owned(road, [road.line]);
      for (const crossing of road.crossings) crossing.at = metres(crossing.at);
    }
    for (const place of [...world.lakes, ...world.places]) {
      Object.assign(place, { title: place.name, at: metres(place.at), spine: place.spine && line(place.spine) });
    }
    this.riverLines = world.rivers.flatMap((river) => [...river.lines, ...river.arms]);
    this.roadLines = world.roads.flatMap((road) => road.lines);

    const routes = new Map();
    for (const road of world.roads.filter((road) => road.name)) {
      if (!routes.has(road.name)) routes.set(road.name, { kind: "road", title: road.name, stretches: [] });
      routes.get(road.name).stretches.push(road);
    }
    const all = [...world.rivers, ...world.lakes, ...world.places, ...routes.values()];
    this.byKind = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, all.filter((it) => it.kind === kind && it.title)]));
    this.named = Object.values(this.byKind).flat();
    this.#measureRivers();
  }

  #measureRivers() {
    const byFlow = new Map();
    for (const { flows, gone } of this.riverLines) {
      flows.forEach((m3s, index) => byFlow.set(m3s, (byFlow.get(m3s) ?? 0) + gone[index] - (gone[index - 1] ?? 0)));
    }
    let totalM = 0;
    this.#lengths = [...byFlow].sort((a, b) => b[0] - a[0]).map(([m3s, metres]) => [m3s, (totalM += metres)]);
  }

  /** At one scale, the width in pixels at which a flow is drawn, or 0 if it is too small to show. */
  riverWidths(pixelsAMetre) {
    const allowedM = (this.world.landM2 * pixelsAMetre) / RIVER_SPACING;
    const [leastM3s, drawnM] = this.#lengths.find(([, totalM]) => totalM > allowedM) ?? this.#lengths.at(-1) ?? [1, 1];
    const thinnest = 0.6 * clamp(Math.sqrt(allowedM / drawnM), 1, 2.2);
    const growth = Math.min(0.35, Math.log(4.5) / Math.log(Math.max((this.#lengths[0]?.[0] ?? 1) / leastM3s, 2)));
    return (m3s) => {
      if (m3s < leastM3s) return 0;
      return Math.max(Math.min(thinnest * (m3s / leastM3s) ** growth, 4.5), UNIT_WIDTH_M * Math.sqrt(m3s) * pixelsAMetre);
    };
  }

  /**
   * Moves each step of a way that is in a river onto the river's line, and gives it the `bends` of
   * that line since the step before.
   */
  alongLines(way) {
    /** A line has fewer points than this in a block, and strays by fewer blocks from its cells. */
    const [WINDOW, STRAY] = [40, 6];
    const nearest = (line, at, from = 0, to = Infinity) => {
      const offs = line.points.slice(from, to).map((point) => apart(this.world.beside(at, point), at));
      const offM = offs.reduce((least, off) => Math.min(least, off));
      return { line, index: from + offs.indexOf(offM), offM };
    };
    let last = null;
    for (const step of way) {
      const { river, at } = step;
      const isNear = (found) => found && found.offM < STRAY * this.world.blockM[1];
      const onward = river && last?.line.owner === river && nearest(last.line, at, last.index, last.index + WINDOW);
      const found = isNear(onward) ? onward : river?.lines.map((line) => nearest(line, at)).sort((a, b) => a.offM - b.offM)[0];
      if (isNear(found)) {
        const points = found.line.points.slice(found === onward ? last.index : found.index, found.index + 1);
        step.bends = points.map((point) => this.world.beside(at, point));
        step.at = step.bends.at(-1);
      }
      last = isNear(found) ? found : null;
    }
    return way;
  }

  /** The nearest place on any of some lines that `reachM(line, index)` gets to, within `mostM`. */
  nearest(lines, point, mostM, reachM) {
    let best = null;
    for (const lap of this.world.laps) {
      const at = [point[0] - lap, point[1]];
      for (const line of lines) {
        const [from, to] = line.bounds;
        if (at.some((metres, axis) => metres < from[axis] - mostM || metres > to[axis] + mostM)) continue;
        const found = line.nearest(at, (index) => reachM(line, index));
        if (found && found.offM < (best?.offM ?? Infinity)) best = found;
      }
    }
    return best;
  }

  /** The river that is drawn within some pixels of a point, with its flow and its block there. */
  riverAt(point, pixelsAMetre, pixels) {
    const width = this.riverWidths(pixelsAMetre);
    const reachM = (m3s) => (width(m3s) ? (width(m3s) / 2 + pixels) / pixelsAMetre : -1);
    const found = this.nearest(this.riverLines, point, reachM(this.#lengths[0]?.[0] ?? 0), (line, index) => reachM(line.flows[index]));
    if (!found) return null;
    const { line, index } = found;
    const block = this.world.channelNear(line.points[index - 1], line.owner);
    return block === null ? null : { block, river: line.owner, dischargeM3s: line.flows[index - 1] };
  }
}
