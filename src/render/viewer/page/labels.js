// Names and the signs of towns, laid out anew for each frame so that none covers another.

const SERIF = 'Georgia, "Noto Serif", "DejaVu Serif", serif';
/**
 * How each kind is lettered, and the radius of its sign. Each of them needs `room` square pixels of
 * land, so that more appear as the map grows.
 */
const LETTERING = {
  city: { size: 15, style: "bold", sign: 5, room: 6e3 },
  sea: { size: 14, style: "italic", isWater: true, spacing: 1.5, room: 1.5e4 },
  town: { size: 13, sign: 3.6, room: 1.2e4 },
  range: { size: 13, isCapitals: true, spacing: 2.5, room: 3e4 },
  region: { size: 14, style: "italic", spacing: 2.5, room: 4e4 },
  river: { size: 12, style: "italic", isWater: true, room: 2.2e4 },
  lake: { size: 12, style: "italic", isWater: true, room: 3e4 },
  peak: { size: 11, sign: 4, room: 7e4 },
  village: { size: 11, sign: 2.5, room: 1.6e4 },
  hamlet: { size: 10, style: "italic", sign: 1.8, room: 2e4 },
};
/** A long river's name comes again after this many pixels. */
const RIVER_NAME_SPACING = 620;
/** Scripts whose letters can stand apart. Others join or reorder theirs, and are written straight. */
const SEPARABLE = /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Han}\p{P}\p{N} ]*$/u;

/** The sign of a town or a peak. */
function drawSign(context, kind, [x, y], inks) {
  const radius = LETTERING[kind].sign;
  context.beginPath();
  if (kind === "peak") [[0, -1], [1, 0.75], [-1, 0.75]].forEach(([across, down]) => context.lineTo(x + across * radius, y + down * radius));
  else context.arc(x, y, radius, 0, 2 * Math.PI);
  context.closePath();
  const isOpen = kind === "city" || kind === "town";
  Object.assign(context, { fillStyle: isOpen ? inks.paper : inks.names, strokeStyle: isOpen ? inks.names : inks.halo, lineWidth: isOpen ? 1.4 : 0.8 });
  context.fill();
  context.stroke();
  if (kind !== "city") return;
  context.beginPath();
  context.arc(x, y, radius / 2.2, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: inks.names }).fill();
}

class Labels {
  /** The boxes that are taken, each as its middle, its half sides and its place. */
  #taken = [];

  /** Draws the names of these kinds. The `chosen` place has the first right to its room. */
  constructor(context, stage, features, inks, kinds, chosen) {
    Object.assign(this, { context, stage, inks, chosen, riverWidth: features.riverWidths(stage.pixelsAMetre) });
    Object.assign(context, { textAlign: "center", textBaseline: "middle" });
    const landPixels = features.world.landM2 * stage.pixelsAMetre ** 2;
    const shown = (kind) => features.byKind[kind].slice(0, stage.isClosest ? Infinity : Math.ceil(landPixels / LETTERING[kind].room - 0.3));
    const places = new Set([...(chosen?.kind in LETTERING ? [chosen] : []), ...kinds.flatMap(shown)]);
    const pixels = stage.world.laps.map((lap) => stage.projection(lap));
    for (const place of places) {
      if (place.kind !== "peak" && LETTERING[place.kind].sign) pixels.forEach((pixel) => this.#sign(place, pixel(place.at)));
    }
    for (const place of places) {
      if (place.name) pixels.forEach((pixel) => this.#name(place, pixel));
    }
  }

  /** The place whose sign or name lies within some pixels of this one. */
  at([x, y], reach) {
    const off = ({ at, half }) => Math.max(Math.abs(x - at[0]) - half[0], Math.abs(y - at[1]) - half[1]);
    return this.#taken.filter((box) => off(box) < reach).sort((a, b) => off(a) - off(b))[0]?.place;
  }

  /** Takes the boxes, unless one of them touches another place's. */
  #take(place, boxes) {
    const touches = (a, b) => a.at.every((middle, axis) => Math.abs(middle - b.at[axis]) < a.half[axis] + b.half[axis] + 2);
    const isFree = !this.#taken.some((other) => other.place !== place && boxes.some((box) => touches(box, other)));
    if (isFree) this.#taken.push(...boxes.map((box) => ({ ...box, place })));
    return isFree;
  }

  #sign(place, at) {
    const radius = LETTERING[place.kind].sign;
    const isDrawn = this.stage.shows([at, at], 20) && this.#take(place, [{ at, half: [radius, radius] }]);
    if (isDrawn) drawSign(this.context, place.kind, at, this.inks);
    return isDrawn;
  }

  #name(place, pixel) {
    const lines = place.lines ?? (place.spine && [place.spine]);
    const bounds = lines ? lines.flatMap((line) => line.bounds) : [place.at];
    if (bounds.length === 0 || !this.stage.shows(boundsOf(bounds).map(pixel), 120)) return;
    const text = this.#measured(place);
    if (place.kind === "river") place.lines.forEach((line) => this.#alongRiver(text, line, pixel));
    else if (place.spine) this.#alongSpine(text, place.spine, pixel);
    else this.#atPoint(text, pixel(place.at));
  }

  /** A place's name in its font, as the pieces that may be set apart, each with its width. */
  #measured(place) {
    const lettering = LETTERING[place.kind];
    const size = Math.max(10, Math.round(lettering.size * clamp(this.stage.roominess, 0.8, 1)));
    this.context.font = `${lettering.style ?? ""} ${size}px ${SERIF}`;
    const name = lettering.isCapitals ? place.name.toUpperCase() : place.name;
    const pieces = SEPARABLE.test(name) && (lettering.spacing || place.lines) ? [...name] : [name];
    const widths = pieces.map((piece) => this.context.measureText(piece).width + (lettering.spacing ?? 0.4));
    return { place, size, pieces, widths, width: widths.reduce((sum, width) => sum + width) };
  }

  /** Writes a text if there is room. `course(share)` is the pixel at that share of its length. */
  #write({ place, size, pieces, widths, width }, course) {
    const step = Math.min(size / width, 1);
    const boxes = Array.from({ length: Math.ceil(1 / step) }, (_, index) => ({
      at: course(Math.min((index + 0.5) * step, 1 - step / 2)),
      half: [size / 2, size / 2],
    }));
    if (!this.#take(place, boxes)) return false;
    const { context, inks } = this;
    const fillStyle = LETTERING[place.kind].isWater ? inks.waterNames : inks.names;
    Object.assign(context, { fillStyle, strokeStyle: `${inks.halo}${place.kind === "sea" ? "70" : "cc"}`, lineWidth: 3 });
    for (const paint of ["strokeText", "fillText"]) {
      let gone = 0;
      pieces.forEach((piece, index) => {
        const [from, to] = [course(gone / width), course((gone += widths[index]) / width)];
        context.save();
        context.translate(...between(from, to, 0.5));
        context.rotate(Math.atan2(to[1] - from[1], to[0] - from[0]));
        context[paint](piece, 0, 0);
        context.restore();
      });
    }
    return true;
  }

  #atPoint(text, at) {
    const { place, width, size } = text;
    const { sign } = LETTERING[place.kind];
    const hasSign = () => this.#taken.some((box) => box.place === place && apart(box.at, at) < 1);
    if (sign && !(place.kind === "peak" ? this.#sign(place, at) : hasSign())) return;
    // The name of a small lake stands beside it.
    const gap = (place === this.chosen ? 12 : 3) + (sign ?? Math.min(Math.sqrt(place.areaM2 ?? 0) * this.stage.pixelsAMetre * 0.6, width / 2));
    const [across, down] = [width / 2 + gap, size / 2 + gap];
    const beside = [[across, 0], [-across, 0], [0, -down], [0, down]];
    const isInside = place.kind === "sea" || (place.kind === "lake" && gap > width / 3);
    (isInside ? [[0, 0], [0, -2 * size], [0, 2 * size]] : beside).some(([x, y]) => {
      const middle = [at[0] + x, at[1] + y];
      const fits = this.#isOnMap(middle, width / 2) && (place.kind !== "sea" || place === this.chosen || this.#isAtSea(middle, width));
      return fits && this.#write(text, (share) => [middle[0] + (share - 0.5) * width, middle[1]]);
    });
  }

  #isOnMap([x], reach) {
    const { world } = this.stage;
    const [west, east] = [0, world.extentM[0]].map((metres) => this.stage.pixel([metres, 0])[0]);
    return world.wraps || (x - reach > west && x + reach < east);
  }

  /** Whether most of a text would lie on the sea. The name of a bay waits until it does. */
  #isAtSea([x, y], width) {
    const { world } = this.stage;
    const covers = [-0.45, -0.3, -0.15, 0, 0.15, 0.3, 0.45].map((share) => world.layers.cover[world.blockAt(this.stage.point([x + share * width, y]))]);
    return covers.filter((cover) => cover === COVER.sea).length >= 6;
  }

  /** The arc from left to right through a stretch of a line, set off upward by some pixels. */
  #arc(line, middleM, pixels, pixel, lift) {
    const halfM = pixels / this.stage.pixelsAMetre / 2;
    const mean = (from, to) => [0, 1, 2, 3, 4].map((step) => pixel(line.at(middleM + halfM * (from + ((to - from) * step) / 4))))
      .reduce((sum, at) => [sum[0] + at[0] / 5, sum[1] + at[1] / 5], [0, 0]);
    const [middle, ...ends] = [mean(-0.4, 0.4), mean(-1, -0.6), mean(0.6, 1)];
    const [left, right] = ends.sort((a, b) => a[0] - b[0]);
    const chord = apart(left, right);
    const way = [(right[0] - left[0]) / chord, (right[1] - left[1]) / chord];
    const bend = (middle[0] - left[0]) * way[1] - (middle[1] - left[1]) * way[0];
    const course = (share) => {
      const [along, up] = [(share - 0.5) * pixels, lift - (bend * (2 * share - 1) ** 2) / 0.64];
      return [middle[0] + way[0] * along + way[1] * up, middle[1] + way[1] * along - way[0] * up];
    };
    return chord > 0.5 * pixels && Math.abs(bend) < 0.13 * pixels ? course : null;
  }

  #alongRiver(text, line, pixel) {
    const { pixelsAMetre } = this.stage;
    const length = line.lengthM * pixelsAMetre;
    const parts = Math.max(1, Math.round(length / RIVER_NAME_SPACING));
    for (let part = 0; part < parts; part++) {
      [0.55, 0.7, 0.4, 0.85, 0.25].some((share) => {
        const middle = (length * (part + share)) / parts;
        const middleM = middle / pixelsAMetre;
        const [at, width] = [pixel(line.at(middleM)), this.riverWidth(line.flows[line.indexAt(middleM)])];
        if (!width || Math.min(middle, length - middle) < text.width / 2 || !this.stage.shows([at, at], text.width)) return false;
        const course = this.#arc(line, middleM, text.width, pixel, width > 2 * text.size ? 0 : width / 2 + 0.7 * text.size);
        return course && this.#write(text, course);
      });
    }
  }

  #alongSpine(text, spine, pixel) {
    const length = spine.lengthM * this.stage.pixelsAMetre;
    if (length < 0.6 * text.width) return;
    // The letters spread out over a long range.
    const pixels = text.pieces.length > 1 ? clamp(0.7 * length, text.width, 1.8 * text.width) : text.width;
    [0.5, 0.35, 0.65].some((share) =>
      [0, 1.4, -1.4].some((lift) => {
        const course = this.#arc(spine, share * spine.lengthM, pixels, pixel, lift * text.size);
        return course && this.#write({ ...text, ...spread(text, pixels) }, course);
      }),
    );
  }
}

/** The widths of a text's pieces when they are spread over so many pixels. */
const spread = ({ widths, width }, pixels) => ({ widths: widths.map((own) => own + (pixels - width) / widths.length), width: pixels });
