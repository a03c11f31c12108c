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

/** The most pixels that a block may cover. */
const CLOSEST = 24;

class Stage {
  #pointers = new Map();
  #press = null;
  isBoxing = false;

  /**
   * `on` has `move()`, `hover(pixel)`, `click(pixel, how)` with "mouse", "touch", "pen" or "key", and
   * `box(corner, opposite, isDone)`.
   */
  constructor(canvas, world, on) {
    Object.assign(this, { canvas, world, on, size: [canvas.clientWidth, canvas.clientHeight] });
    canvas.onpointerdown = (event) => this.#down(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#up(event);
    canvas.onpointerleave = (event) => event.pointerType === "mouse" && on.hover(null);
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), [event.offsetX, event.offsetY]);
    };
    addEventListener("keydown", (event) => this.#key(event));
    new ResizeObserver(() => {
      this.size = [canvas.clientWidth, canvas.clientHeight];
      this.zoom(1);
    }).observe(canvas);
    this.fit();
  }

  /** How many times larger the map is than when all of it shows. */
  get zoomed() {
    return this.pixelsAMetre / this.#fitting([0, 0], this.world.extentM);
  }

  get isClosest() {
    return this.pixelsAMetre >= this.#bounded(Infinity);
  }

  /** The canvas's size, as a share of that of a desktop's. */
  get roominess() {
    return Math.min(Math.sqrt(this.size[0] * this.size[1]) / 800, 1);
  }

  /** What turns points into pixels, on the copy of the map that lies `lap` to the east. */
  projection(lap = 0) {
    const scale = this.pixelsAMetre;
    const [left, top] = [lap, 0].map((metres, axis) => (metres - this.centre[axis]) * scale + this.size[axis] / 2);
    return ([x, y]) => [left + x * scale, top + y * scale];
  }

  pixel(point) {
    return this.projection()(point);
  }

  point(pixel) {
    return pixel.map((at, axis) => (at - this.size[axis] / 2) / this.pixelsAMetre + this.centre[axis]);
  }

  /** Whether the box between two pixels comes within a margin of the canvas. */
  shows([from, to], margin) {
    return from[0] < this.size[0] + margin && from[1] < this.size[1] + margin && to[0] > -margin && to[1] > -margin;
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

  /** Stops where the map's edge has come out from under the buttons. A planet goes round for ever. */
  pan(pixels) {
    const centre = this.world.extentM.map((extent, axis) => {
      const moved = this.centre[axis] - pixels[axis] / this.pixelsAMetre;
      const least = Math.min((this.size[axis] / 2 - 60) / this.pixelsAMetre, extent / 2);
      return axis === 0 && this.world.wraps ? moved : clamp(moved, least, extent - least);
    });
    this.centre = this.world.wrapped(centre);
    this.on.move();
  }

  #fitting(from, to) {
    return Math.min(...this.size.map((side, axis) => Math.max(side, 1) / (to[axis] - from[axis])));
  }

  #bounded(pixelsAMetre) {
    const whole = this.#fitting([0, 0], this.world.extentM);
    return clamp(pixelsAMetre, whole, Math.max(whole * 2, CLOSEST / this.world.blockM[0]));
  }

  #down(event) {
    if (event.button !== 0) return;
    const pixel = [event.offsetX, event.offsetY];
    this.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, pixel);
    const isPinch = this.#pointers.size > 1;
    this.#press = { pixel, how: event.pointerType, isClick: !isPinch, isBox: !isPinch && (this.isBoxing || event.shiftKey) };
  }

  #move(event) {
    const pixel = [event.offsetX, event.offsetY];
    const before = this.#pointers.get(event.pointerId);
    if (!before) return this.on.hover(pixel);
    this.#press.isClick &&= apart(pixel, this.#press.pixel) < (this.#press.how === "mouse" ? 4 : 10);
    if (this.#press.isClick) return;
    this.on.hover(null);
    this.#pointers.set(event.pointerId, pixel);
    const other = [...this.#pointers.values()].find((at) => at !== pixel);
    if (other) this.zoom(apart(pixel, other) / Math.max(apart(before, other), 1), other);
    else if (this.#press.isBox) this.on.box(this.point(this.#press.pixel), this.point(pixel), false);
    else this.pan(pixel.map((at, axis) => at - before[axis]));
  }

  #up(event) {
    const pixel = this.#pointers.get(event.pointerId);
    if (!this.#pointers.delete(event.pointerId)) return;
    const { isClick, isBox, how } = this.#press;
    if (isClick && event.type === "pointerup") this.on.click(this.#press.pixel, how);
    else if (isBox && !isClick) this.on.box(this.point(this.#press.pixel), this.point(pixel), true);
  }

  /** The keys work wherever the focus is, apart from those that a field or a button uses itself. */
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
      Enter: () => this.on.click(this.size.map((side) => side / 2), "key"),
    }[event.key];
    const isTaken = event.defaultPrevented || event.target.matches?.(event.key === "Enter" ? "input, button, summary" : "input");
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
