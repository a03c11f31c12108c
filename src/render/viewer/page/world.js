// The world's layers, and what follows from its drainage. Places are indices of blocks.

const COVER = { land: 0, stream: 1, river: 2, lake: 3, sea: 4, saltPan: 5, outside: 255 };

/** Undoes `pack` in formats/viewer.rs. */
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

class World {
  static async load(data) {
    const layers = Object.entries(data.layers).map(async ([name, text]) => [name, await unpack(text)]);
    return Object.assign(new World(), data, { layers: Object.fromEntries(await Promise.all(layers)) });
  }

  get extentM() {
    return this.cells.map((count, axis) => count * this.cellM[axis]);
  }

  get blockM() {
    return this.cellM.map((metres) => metres * this.blockCells);
  }

  /** The block at a point in metres from the north-west corner, or null off the map. */
  blockAt(point) {
    if (point.some((metres, axis) => metres < 0 || metres >= this.extentM[axis])) return null;
    const [x, y] = point.map((metres, axis) => Math.floor(metres / this.blockM[axis]));
    const block = y * this.blocks[0] + x;
    return this.layers.cover[block] === COVER.outside ? null : block;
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
    const { surface, depth, discharge, cover, biome, river, lake } = this.layers;
    return {
      heightM: surface[block] / 10,
      depthM: depth[block] / 10,
      dischargeM3s: discharge[block] > -4096 ? 2 ** (discharge[block] / 64) : 0,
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
      const at = this.middle(block);
      const before = way.at(-1)?.at ?? at;
      goneM += Math.hypot((at[0] - before[0]) * this.widening((at[1] + before[1]) / 2), at[1] - before[1]);
      way.push({ block, at, goneM, ...this.read(block) });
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

  /** The block with the most water within `reachM`, if that is a channel: rivers are thin to aim at. */
  snap(block, reachM) {
    const { cover, discharge } = this.layers;
    if (cover[block] === COVER.lake) return block;
    const [x, y] = this.middle(block);
    let best = null;
    for (let down = -4; down <= 4; down += 0.25) {
      for (let across = -4; across <= 4; across += 0.25) {
        const near = this.blockAt([x + (across * reachM) / 4, y + (down * reachM) / 4]);
        if (cover[near] === COVER.river && (best === null || discharge[near] > discharge[best])) best = near;
      }
    }
    return best ?? block;
  }
}
