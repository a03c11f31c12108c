// Uses the viewer as a person would, from a file, with a mouse and keys and then on a phone.
//
//     viewer.js chrome|firefox PROGRAM PAGE TITLE [PLANET'S PAGE]
//
// Leaves screenshots beside the pages, and prints the commands that they offer for a box.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const [name, executablePath, worldPath, title, planetPath] = process.argv.slice(2);
const browser = await puppeteer.launch({
  browser: name,
  executablePath,
  // Chromium's sandbox cannot start as root, as in a container.
  args: name === "chrome" ? ["--disable-gpu", "--force-prefers-reduced-motion", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])] : [],
  extraPrefsFirefox: { "ui.prefersReducedMotion": 1 },
});
const faults = [];
let page, data;

async function open(path, width, height) {
  await page?.close();
  page = await browser.newPage();
  page.on("console", (message) => /willReadFrequently/.test(message.text()) || faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => /^(file|data|about):/.test(request.url()) || faults.push(request.url()));
  await page.setViewport({ width, height, ...(name === "chrome" && width < height && { isMobile: true, hasTouch: true }) });
  await page.goto(pathToFileURL(path).href);
  await page.waitForSelector("body[data-ready]");
  data = await page.$eval("#world", (script) => {
    const { layers, vertices, views, ...rest } = JSON.parse(script.textContent);
    return { ...rest, inks: views[0].legend.inks };
  });
  await settle();
}

const pause = () => new Promise((done) => setTimeout(done, 300));
const settle = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
const text = (id) => settle().then(() => page.$eval(`#${id}`, (it) => (it.checkVisibility() ? it.innerText : "")));
const boxOf = (selector) => page.$eval(selector, (it) => it.getBoundingClientRect().toJSON());
const middleOf = (selector) => boxOf(selector).then(({ x, y, width, height }) => [Math.round(x + width / 2), Math.round(y + height / 2)]);
const picture = () => settle().then(() => page.$eval("#map", (canvas) => canvas.toDataURL()));

/** Whether an element is on the screen, and nothing covers it. */
const isInSight = (selector) =>
  page.$eval(selector, (it) => {
    const { x, y, width, height } = it.getBoundingClientRect();
    return height > 0 && it.contains(document.elementFromPoint(x + Math.min(width / 2, 20), y + height / 2));
  });

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function assertRedraws(what, action) {
  const before = await picture();
  await action();
  assert.ok((await picture()) !== before, `${what} changed nothing`);
}

async function drag(from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

async function swipe(from, to) {
  const finger = await page.touchscreen.touchStart(...from);
  for (const share of [0.25, 0.5, 0.75, 1]) await finger.move(...from.map((at, axis) => Math.round(at + (to[axis] - at) * share)));
  // A finger that rests before it lifts does not fling the panel on.
  await pause();
  await finger.end();
}

async function markBox(from, to) {
  await page.keyboard.down("Shift");
  await drag(from, to);
  await page.keyboard.up("Shift");
}

async function showView(view) {
  const before = await text("key");
  await page.click(`::-p-xpath(//nav/button[.="${view}"])`);
  await page.waitForFunction((before) => document.getElementById("key").innerText !== before, {}, before);
}

async function find(typed) {
  await press("/");
  await page.keyboard.type(typed);
  await press("Enter");
}

async function keysWorkAtOnce() {
  await page.mouse.move(300, 300);
  const before = await text("hover");
  await assertRedraws("a key, before any click,", () => press("+", "+", "ArrowRight"));
  const after = await text("hover");
  await page.mouse.move(310, 310);
  await page.mouse.move(300, 300);
  assert.ok(after !== before && after === (await text("hover")), "the note is stale after a zoom by keys");
  await assertRedraws("the wheel", () => page.mouse.wheel({ deltaY: -300 }).then(pause));
  await assertRedraws("a drag", () => drag([400, 400], [450, 430]));
}

async function everyKindIsFound() {
  const lastOfEachKind = new Map([...data.lakes, ...data.places].filter((it) => it.name).map((it) => [it.kind, it.name]));
  for (const kind of ["lake", "peak", "sea", "range", "city", "village"]) assert.ok(lastOfEachKind.has(kind), `there is no ${kind}`);
  for (const [kind, name] of [...lastOfEachKind, ["road", data.roads.at(-1).name]]) {
    await find(`${name.toUpperCase()} ${kind}`);
    assert.equal(await text("place-title"), name);
  }
  await find(data.rivers.findLast((river) => river.name).name);
  assert.equal(await text("trace-title"), data.rivers.findLast((river) => river.name).name);
  assert.match(await text("figures"), /Basin\s+[\d.,]+ km²/);
  await find("xqzxqz");
  assert.match(await text("list"), /Nothing found/i);
  await press("Escape", "Escape");
}

async function aTownIsPickedByItsSign() {
  const { name } = data.places.find((place) => place.kind === "city");
  await find(name);
  await press("Escape");
  await settle();
  const { at } = await page.$eval("#map", (canvas) => ({ at: [canvas.clientWidth / 2, canvas.clientHeight / 2] }));
  await page.mouse.click(...at);
  assert.equal(await text("place-title"), name);
  await press("Escape");
}

/** The middle of the map must be land. */
async function eachViewHasALegendAndAValue() {
  const middle = await middleOf("#map");
  assert.match(await text("key"), /Height, m.*City.*River/s);
  for (const [view, legend, value] of [
    ["terrain", /Height, m/, /\d m/],
    ["flow", /Discharge/, /\d (l|m³)\/s/],
    ["wetness", /Wetness/, /Wetter than \d+ %/],
    ["basins", /km²/, /Basin.*: [\d.,]+ k?m²/],
    ["carving", /Cut, m/, /Cut by|Silted by|Neither/],
    ["rain", /mm a year/, /[\d,]+ mm a year/],
    ["temperature", /°C/, /\d °C/],
    ["biome", /Forest/, /forest|land|taiga|tundra|marsh|oasis|desert|rock|snow|savanna/i],
  ]) {
    await showView(view);
    await page.mouse.move(...middle);
    assert.match(await text("key"), legend);
    assert.match(await text("hover"), value);
    assert.ok(await isInSight("#legend"));
  }
  await showView("map");
}

async function aDrawnRiverReadsAsARiver() {
  await find(data.rivers[0].name);
  await press("Escape", "+", "+", "+", "+");
  await page.click("#names");
  await settle();
  // Only a line that is drawn as a vector has pixels of exactly its ink.
  const inked = await page.$eval("#map", (canvas, ink) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const [pixels, colour] = [new Uint32Array(data.buffer), parseInt(`ff${ink.match(/\w\w/g).reverse().join("")}`, 16)];
    const found = [...pixels.keys()].filter((at) => pixels[at] === colour).map((at) => [at % width, Math.floor(at / width)]);
    return found.filter((at) => document.elementFromPoint(...at) === canvas);
  }, data.inks.river);
  assert.ok(inked.length > 300, `only ${inked.length} pixels have the rivers' ink`);
  const names = new Set(["Stream", "River", ...data.rivers.map((river) => river.name)]);
  for (let step = 0; step < 12; step++) {
    const at = inked[Math.floor((step * inked.length) / 12)];
    await page.mouse.move(...at);
    const note = await text("hover");
    assert.ok(note.split("\n").some((line) => names.has(line)), `the river at ${at} reads as ${note}`);
  }
  await assertRedraws("showing the names", () => page.click("#names"));
}

async function aRaindropRunsAndABoxGivesCommands() {
  await find(data.places.find((place) => place.kind === "peak").name);
  await press("Enter");
  assert.match(await text("story"), /^It (reaches the sea|evaporates|dries up|leaves the map)/);
  assert.match(await text("figures"), /Length\s+[1-9]/);
  await assertRedraws("the profile", () => page.hover("#profile"));
  await press("-", "-");
  await markBox([340, 350], [460, 450]);
  await page.screenshot({ path: `${worldPath}.${name}.png` });
  console.log([await text("zoom-command"), await text("area-command")].join("\n"));
  await press("Escape");
  assert.equal((await text("region")) + (await text("trace")), "");
}

async function onAPhone() {
  await open(worldPath, 390, 760);
  const tap = (selector) => middleOf(selector).then((at) => page.touchscreen.tap(...at)).then(settle);
  const scrolled = () => page.$eval("#panel", (panel) => panel.scrollTop);
  assert.ok(await isInSight("#legend"));
  await find(data.places.find((place) => place.kind === "peak").name);
  await tap("#clear");
  await tap("#names");
  await page.$eval("#panel", (panel) => (panel.scrollTop = panel.scrollHeight));
  await tap("#map");
  assert.match(await text("hover"), /\d m/);
  assert.ok(await isInSight("#trace-title"), "the result is out of sight");
  await page.screenshot({ path: `${worldPath}.${name}.phone.png` });

  // Firefox does not scroll under a finger that a program moves.
  await page.$eval("#profile", (profile) => profile.scrollIntoView({ block: "center" }));
  const [before, [x, y]] = [await scrolled(), await middleOf("#profile")];
  assert.equal(await page.$eval("#profile", (profile) => getComputedStyle(profile).touchAction), "pan-y");
  if (name === "chrome") {
    await swipe([x, y], [x, y - 90]);
    await page.waitForFunction((before) => document.getElementById("panel").scrollTop > before, {}, before);
  }

  await tap("#box");
  await swipe([120, 150], [240, 260]);
  await settle();
  assert.ok(await isInSight("#zoom-command"), "the command is out of sight");
  await tap("#clear");
  assert.equal((await text("region")) + (await text("trace")) + (await text("hover")), "");
}

async function aPlanetGoesRound() {
  await open(planetPath, 1150, 800);
  const [x, y] = await middleOf("#map");
  const eastOf = async (at) => {
    await page.mouse.move(...at);
    const [, degrees, side] = (await text("hover")).match(/([\d.]+)° ([EW])$/);
    return side === "E" ? +degrees : -degrees;
  };
  assert.ok(Math.abs(await eastOf([x, y])) < 1);
  await drag([x + x / 2, y], [x - x / 2, y]);
  assert.ok((await eastOf([x - 20, y])) > 170 && (await eastOf([x + 20, y])) < -170, "the map stops at its seam");
  await markBox([x - 30, y - 20], [x + 30, y + 20]);
  const [column, , width] = (await text("zoom-command")).match(/(\d+),(\d+),(\d+)x/).slice(1).map(Number);
  assert.ok(column < data.cells[0] && column + width > data.cells[0], "the box stops at the seam");
  await page.screenshot({ path: `${planetPath}.${name}.png` });
  console.log(await text("zoom-command"));
}

try {
  await open(worldPath, 1150, 800);
  assert.equal(await text("title"), title);
  await keysWorkAtOnce();
  await everyKindIsFound();
  await aTownIsPickedByItsSign();
  await find(data.places.find((place) => place.kind === "peak").name);
  await press("Escape");
  await eachViewHasALegendAndAValue();
  await aDrawnRiverReadsAsARiver();
  await aRaindropRunsAndABoxGivesCommands();
  await onAPhone();
  if (planetPath) await aPlanetGoesRound();
} finally {
  await browser.close();
  assert.deepEqual(faults, []);
}
