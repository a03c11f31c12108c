// The world's layers, and what follows from its drainage. Places are indices of blocks.

const COVER = { land: 0, stream: 1, river: 2, lake: 3, sea: 4, saltPan: 5, riverSide: 6, outside: 255 };

// The units of the whole numbers in formats/viewer.
const STEPS_A_CELL = 32;
const flowOf = (steps) => (steps > -4096 ? 2 ** (steps / 64) : 0);

/** Undoes `pack` in formats/viewer/packing.rs. */
async function unpack(base64) {
  const text = atob(base64);
  const deflated = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) deflated[i] = text.charCodeAt(i);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const count = planes.length / 4;
  const values = new Int32Array(count);
  for (let i = 0, value = 0; i < count; i++) {
    const low = planes[i] | (planes[count + i] << 8);
    const step = low | (planes[2 * count + i] << 16) | (planes[3 * count + i] << 24);
    values[i] = value = (value + ((step >>> 1) ^ -(step & 1))) | 0;
  }
  return values;
}

async function unpackAll(texts) {
  return Object.fromEntries(await Promise.all(Object.entries(texts).map(async ([name, text]) => [name, await unpack(text)])));
}

class World {
  #basins = null;
  #wetnesses = null;

  static async load(data) {
    const world = Object.assign(new World(), data, { layers: await unpackAll(data.layers), vertices: await unpackAll(data.vertices) });
    world.extentM = world.cells.map((count, axis) => count * world.cellM[axis]);
    world.blockM = world.cellM.map((metres) => metres * world.blockCells);
    /** How far east each copy of the map lies. A planet has one on either side. */
    world.laps = world.wraps ? [0, -world.extentM[0], world.extentM[0]] : [0];
    /** The land's area as the picture has it, stretched toward the poles. */
    world.landM2 = world.layers.cover.reduce((count, cover) => count + (cover !== COVER.sea && cover !== COVER.outside), 0) * world.blockM[0] * world.blockM[1];
    return world;
  }

  /** A point, moved by whole turns around a planet to where it is nearest to another. */
  beside([x], point) {
    const turns = this.wraps ? Math.round((point[0] - x) / this.extentM[0]) : 0;
    return [point[0] - turns * this.extentM[0], point[1]];
  }

  wrapped(point) {
    return this.beside([this.extentM[0] / 2], point);
  }

  /** The block at a point in metres from the north-west corner, or null off the map. */
  blockAt(anywhere) {
    const point = this.wrapped(anywhere);
    if (point.some((metres, axis) => metres < 0 || metres >= this.extentM[axis])) return null;
    const [x, y] = point.map((metres, axis) => Math.floor(metres / this.blockM[axis]));
    const block = y * this.blocks[0] + x;
    return this.layers.cover[block] === COVER.outside ? null : block;
  }

  /** The longitude and latitude of a point, on a map in degrees. */
  degreesAt(point) {
    if (!this.degrees) return null;
    const { west, north, step } = this.degrees;
    const longitude = west + (point[0] / this.cellM[0]) * step[0];
    return [longitude - 360 * Math.round(longitude / 360), north - (point[1] / this.cellM[1]) * step[1]];
  }

  middle(block) {
    const [width, height] = this.blockM;
    return [((block % this.blocks[0]) + 0.5) * width, (Math.floor(block / this.blocks[0]) + 0.5) * height];
  }

  /** How much wider the ground is than the picture, this far south. Cells in degrees narrow toward the pole. */
  widening(southM) {
    const row = Math.min(Math.max(Math.floor(southM / this.cellM[1]), 0), this.cells[1] - 1);
    return this.rowCellWidthM[row] / this.cellM[0];
  }

  /** The ground that the blocks marked with 1 cover. The last of a row or column may be cut short. */
  areaM2(marks) {
    const [columns, rows] = this.cells;
    let sum = 0;
    for (let row = 0; row < rows; row++) {
      const first = Math.floor(row / this.blockCells) * this.blocks[0];
      let cells = 0;
      for (let x = 0; x < this.blocks[0]; x++) {
        if (marks[first + x]) cells += Math.min(this.blockCells, columns - x * this.blockCells);
      }
      sum += cells * this.rowCellWidthM[row] * this.cellM[1];
    }
    return sum;
  }

  read(block) {
    const { surface, depth, discharge, cover, biome, river, lake, rain, temperature, change } = this.layers;
    return {
      block,
      heightM: surface[block] / 10,
      depthM: depth[block] / 10,
      dischargeM3s: flowOf(discharge[block]),
      rainMm: rain[block],
      temperatureC: temperature[block] / 10,
      changeM: change[block] / 10,
      cover: cover[block],
      biome: this.biomes[biome[block]],
      river: this.rivers[river[block] - 1],
      lake: this.lakes[lake[block] - 1],
    };
  }

  /** The water's way from a block to its end or to `last`, with the distance gone at each step. */
  follow(first, last) {
    const { next } = this.layers;
    const way = [];
    for (let block = first, goneM = 0; way.length < next.length; block += next[block]) {
      const before = way.at(-1)?.at ?? this.middle(block);
      const at = this.beside(before, this.middle(block));
      goneM += Math.hypot((at[0] - before[0]) * this.widening((at[1] + before[1]) / 2), at[1] - before[1]);
      way.push({ at, goneM, ...this.read(block) });
      if (next[block] === 0 || block === last) break;
    }
    return way;
  }

  /** Marks the blocks that drain to this one with 1. All of a lake counts as one place. */
  catchment(outlet) {
    const { next, lake } = this.layers;
    const [UNKNOWN, INSIDE, BEYOND] = [0, 1, 2];
    const marks = new Uint8Array(next.length);
    marks[outlet] = INSIDE;
    if (lake[outlet]) lake.forEach((number, block) => (marks[block] = +(number === lake[outlet])));
    const trail = [];
    for (let start = 0; start < next.length; start++) {
      let block = start;
      for (; marks[block] === UNKNOWN; block += next[block]) {
        marks[block] = BEYOND;
        trail.push(block);
      }
      while (trail.length > 0) marks[trail.pop()] = marks[block];
    }
    return marks.map((mark) => +(mark === INSIDE));
  }

  /** The nearest block of a river's channel to a point of its line, which bends between the cells. */
  channelNear(point, river) {
    const REACH = 6;
    let best = { block: this.blockAt(point), off: Infinity };
    for (let down = -REACH; down <= REACH; down++) {
      for (let across = -REACH; across <= REACH; across++) {
        const block = this.blockAt([point[0] + across * this.blockM[0], point[1] + down * this.blockM[1]]);
        const off = Math.hypot(across, down);
        if (block !== null && this.rivers[this.layers.river[block] - 1] === river && off < best.off) best = { block, off };
      }
    }
    return best.block;
  }

  /** The area of all the land whose water ends where this block's does, and the name of that water. */
  basin(block) {
    const { areasM2, ends } = (this.#basins ??= this.#findBasins());
    const { river, lake } = this.read(ends[block]);
    return { areaM2: areasM2[ends[block]], name: (lake ?? river)?.name };
  }

  #findBasins() {
    const { next, cover, lake } = this.layers;
    const [ends, areasM2] = [new Int32Array(next.length).fill(-1), new Float64Array(next.length)];
    const [trail, closedLakes] = [[], []];
    for (let start = 0; start < next.length; start++) {
      let block = start;
      while (ends[block] < 0) {
        trail.push(block);
        if (next[block] !== 0 && cover[block + next[block]] !== COVER.sea) block += next[block];
        else ends[block] = lake[block] ? (closedLakes[lake[block]] ??= block) : block;
      }
      while (trail.length > 0) ends[trail.pop()] = ends[block];
      areasM2[ends[start]] += this.blockM[0] * this.blockM[1] * this.widening(this.middle(start)[1]);
    }
    return { ends, areasM2 };
  }

  /** The share of the land that has less discharge for its slope than this block, from a sample. */
  wetness(block) {
    const SAMPLES = 4000;
    const { surface, discharge, cover } = this.layers;
    const wetness = (block) => {
      const rise = (step) => ((surface[block + step] ?? surface[block]) - (surface[block - step] ?? surface[block])) / 20;
      const slope = Math.hypot(rise(1) / this.blockM[0], rise(this.blocks[0]) / this.blockM[1]);
      return flowOf(discharge[block]) / Math.max(slope, 1e-3);
    };
    this.#wetnesses ??= Array.from({ length: SAMPLES }, (_, index) => Math.floor(((index * 0.618034) % 1) * cover.length))
      .filter((block) => cover[block] <= COVER.river)
      .map(wetness);
    const own = wetness(block);
    return this.#wetnesses.filter((other) => other < own).length / (this.#wetnesses.length || 1);
  }
}
