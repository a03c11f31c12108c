// Figures and sentences. Every name reaches the page as text, never as markup.

const rounded = (value, digits = 3) => value.toLocaleString("en", { maximumSignificantDigits: digits });
const height = (metres) => `${metres.toLocaleString("en", { maximumFractionDigits: Math.abs(metres) < 100 ? 1 : 0 })} m`;
const distance = (metres) => (metres < 1000 ? `${rounded(metres)} m` : `${rounded(metres / 1000)} km`);
const area = (m2) => (m2 < 1e4 ? `${rounded(m2)} m²` : `${rounded(m2 / 1e6)} km²`);
const flow = (m3s) => (m3s < 0.1 ? `${rounded(m3s * 1000, 2)} l/s` : `${rounded(m3s, 2)} m³/s`);
const capital = (text) => text[0].toUpperCase() + text.slice(1);

function hoverText({ cover, biome, river, lake, heightM, depthM, dischargeM3s }) {
  if (cover === COVER.sea) return `Sea\n${height(depthM)} deep`;
  if (cover === COVER.lake) {
    const outflow = lake?.salt ? "salt, with no outlet" : `${flow(dischargeM3s)} flows out`;
    return `${lake?.name ?? "Lake"}\n${height(heightM)}, ${height(depthM)} deep\n${outflow}`;
  }
  const channel = { [COVER.stream]: "Stream", [COVER.river]: "River" }[cover];
  const name = (river ?? lake)?.name ?? channel;
  return [name, capital(biome), `${height(heightM)} · ${flow(dischargeM3s)}`].filter(Boolean).join("\n");
}

/** Where a way ends, given the cover there, and the named waters that it passes. */
function story(way, fate, ownName) {
  const last = way.at(-1);
  const names = new Set(way.map((step) => (step.river ?? step.lake)?.name).filter(Boolean));
  const basin = last.lake?.name;
  const ends = {
    [COVER.sea]: way[0].cover === COVER.sea ? "falls in the sea" : "reaches the sea",
    [COVER.lake]: `evaporates from ${basin ?? "a salt lake"}`,
    [COVER.saltPan]: `dries up on ${basin ?? "a salt pan"}`,
  };
  names.delete(ownName);
  if (fate in ends) names.delete(basin);
  const passed = names.size > 0 ? ` by way of ${new Intl.ListFormat("en-GB").format(names)}` : "";
  return `It ${ends[fate] ?? "leaves the map"}${passed}.`;
}

/** A path as one word of a POSIX shell, and never as an option. */
function shellWord(path) {
  const word = path.startsWith("-") ? `./${path}` : path;
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
