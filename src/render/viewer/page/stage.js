// The map's canvas: its camera, and the gestures on it. Points are in metres from the north-west.

/** Sizes a canvas to its element, and gives a context that draws in CSS pixels. */
function freshContext(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.lineJoin = context.lineCap = "round";
  return context;
}

class Stage {
  #pointers = new Map();
  #press = null;
  isBoxing = false;

  /** `on` has `move()`, `hover(point, pixel)`, `click(point)` and `box(corner, opposite)`. */
  constructor(canvas, world, on) {
    Object.assign(this, { canvas, world, on });
    canvas.onpointerdown = (event) => this.#down(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#up(event);
    canvas.onpointerleave = () => on.hover(null);
    canvas.onkeydown = (event) => this.#key(event);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), [event.offsetX, event.offsetY]);
    };
    new ResizeObserver(on.move).observe(canvas);
    this.fit();
  }

  get size() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  pixel(point) {
    const size = this.size;
    return point.map((metres, axis) => (metres - this.centre[axis]) * this.pixelsAMetre + size[axis] / 2);
  }

  point(pixel) {
    const size = this.size;
    return pixel.map((at, axis) => (at - size[axis] / 2) / this.pixelsAMetre + this.centre[axis]);
  }

  /** Shows the box between two corners, filling this share of the canvas. */
  fit(from = [0, 0], to = this.world.extentM, share = 1) {
    this.centre = from.map((metres, axis) => (metres + to[axis]) / 2);
    this.pixelsAMetre = this.#bounded(this.#fitting(from, to) * share);
    this.pan([0, 0]);
  }

  zoom(factor, pixel = this.size.map((side) => side / 2)) {
    const held = this.point(pixel);
    this.pixelsAMetre = this.#bounded(this.pixelsAMetre * factor);
    this.pan(this.pixel(held).map((at, axis) => pixel[axis] - at));
  }

  /** Stops where the map's edge has come out from under the buttons. */
  pan(pixels) {
    this.centre = this.world.extentM.map((extent, axis) => {
      const least = Math.min((this.size[axis] / 2 - 60) / this.pixelsAMetre, extent / 2);
      return Math.min(Math.max(this.centre[axis] - pixels[axis] / this.pixelsAMetre, least), extent - least);
    });
    this.on.move();
  }

  #fitting(from, to) {
    return Math.min(...this.size.map((side, axis) => Math.max(side, 1) / (to[axis] - from[axis])));
  }

  #bounded(pixelsAMetre) {
    const whole = this.#fitting([0, 0], this.world.extentM);
    return Math.min(Math.max(pixelsAMetre, whole), Math.max(whole * 2, 16 / this.world.blockM[0]));
  }

  #down(event) {
    if (event.button !== 0) return;
    const pixel = [event.offsetX, event.offsetY];
    this.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, pixel);
    const isPinch = this.#pointers.size > 1;
    this.#press = { pixel, isClick: !isPinch, isBox: !isPinch && (this.isBoxing || event.shiftKey) };
  }

  #move(event) {
    const pixel = [event.offsetX, event.offsetY];
    const before = this.#pointers.get(event.pointerId);
    if (!before) return this.on.hover(this.point(pixel), pixel);
    const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    this.#press.isClick &&= apart(pixel, this.#press.pixel) < 4;
    if (this.#press.isClick) return;
    this.on.hover(null);
    this.#pointers.set(event.pointerId, pixel);
    const other = [...this.#pointers.values()].find((at) => at !== pixel);
    if (other) this.zoom(apart(pixel, other) / Math.max(apart(before, other), 1), other);
    else if (this.#press.isBox) this.on.box(this.point(this.#press.pixel), this.point(pixel));
    else this.pan(pixel.map((at, axis) => at - before[axis]));
  }

  #up(event) {
    const wasDown = this.#pointers.delete(event.pointerId);
    if (wasDown && event.type === "pointerup" && this.#press.isClick) this.on.click(this.point(this.#press.pixel));
  }

  #key(event) {
    const action = {
      ArrowLeft: () => this.pan([60, 0]),
      ArrowRight: () => this.pan([-60, 0]),
      ArrowUp: () => this.pan([0, 60]),
      ArrowDown: () => this.pan([0, -60]),
      "+": () => this.zoom(1.5),
      "=": () => this.zoom(1.5),
      "-": () => this.zoom(1 / 1.5),
      0: () => this.fit(),
      Enter: () => this.on.click(this.centre),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }
}
