// Figures and sentences. Every name reaches the page as text, never as markup.

const rounded = (value, digits = 3) => value.toLocaleString("en", { maximumSignificantDigits: digits });
const height = (metres) => `${metres.toLocaleString("en", { maximumFractionDigits: Math.abs(metres) < 100 ? 1 : 0 })} m`;
const distance = (metres) => (metres < 1000 ? `${rounded(metres)} m` : `${rounded(metres / 1000)} km`);
const area = (m2) => (m2 < 1e4 ? `${rounded(m2)} m²` : `${rounded(m2 / 1e6)} km²`);
const flow = (m3s) => (m3s < 0.1 ? `${rounded(m3s * 1000, 2)} l/s` : `${rounded(m3s, 2)} m³/s`);
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const celsius = (degrees) => `${degrees.toFixed(1).replace("-", "−")} °C`;
const yearly = (mm) => `${mm.toLocaleString("en")} mm a year`;
const position = ([east, north]) => `${Math.abs(north).toFixed(2)}° ${north < 0 ? "S" : "N"}, ${Math.abs(east).toFixed(2)}° ${east < 0 ? "W" : "E"}`;

/** Why a town stands where it does. */
const SITES = {
  harbour: "with a harbour", confluence: "at a confluence", ford: "at a ford", riverside: "on a river",
  head_of_navigation: "at the head of navigation", lakeside: "on a lake",
};

/** The value that each view shows, unless every note has it anyway. */
const VIEW_VALUES = {
  rain: ({ rainMm }) => `Rain and snow: ${yearly(rainMm)}`,
  temperature: ({ temperatureC }) => `Mean temperature: ${celsius(temperatureC)}`,
  wetness: ({ block, cover }, world) => cover <= COVER.river && `Wetter than ${Math.round(100 * world.wetness(block))} % of the land`,
  carving: ({ changeM, depthM, cover }) => {
    if (cover === COVER.sea) return null;
    if (changeM) return `${changeM < 0 ? "Cut" : "Silted"} by ${height(Math.abs(changeM))}`;
    return cover === COVER.lake ? `Flooded by ${height(depthM)}` : "Neither cut nor silted";
  },
  basins: ({ block, cover }, world) => {
    const { name, areaM2 } = world.basin(block);
    return cover !== COVER.sea && `Basin${name ? ` of ${name}` : ""}: ${area(areaM2)}`;
  },
};

/** The lines of the note on a spot, which may have a `place` or a `road` on it. */
function noteLines(world, spot, view) {
  const { cover, biome, river, lake, heightM, depthM, dischargeM3s, place, road, degrees } = spot;
  const ground = () => {
    if (cover === COVER.sea) return ["Sea", `${height(depthM)} deep`];
    if (cover === COVER.lake) {
      const outflow = lake?.salt ? "salt, with no outlet" : `${flow(dischargeM3s)} flows out`;
      return [lake?.name ?? "Lake", `${height(heightM)}, ${height(depthM)} deep`, outflow];
    }
    const channel = { [COVER.stream]: "Stream", [COVER.river]: "River", [COVER.riverSide]: "River" }[cover];
    if (channel) return [river?.name ?? channel, `${height(heightM)} · ${flow(dischargeM3s)}${depthM ? ` · ${height(depthM)} deep` : ""}`, view === "biome" && capital(biome)];
    return [lake?.name, capital(biome), `${height(heightM)} · ${flow(dischargeM3s)}`];
  };
  const named = place ? `${place.title} · ${KINDS[place.kind]}` : road && `${road.name || capital(road.class)}${spot.crossing ? ` · ${capital(spot.crossing.kind)}` : ""}`;
  return [named, ...ground(), VIEW_VALUES[view]?.(spot, world), degrees && position(degrees)].filter(Boolean);
}

/** A place's length, area or height, if it has one. */
function sizeText(world, place) {
  if (place.kind === "river") return distance(place.km * 1000);
  if (place.kind === "road") return distance(place.stretches.reduce((sum, road) => sum + road.km * 1000, 0));
  return place.kind === "peak" ? height(place.heightM) : place.areaM2 && area(place.areaM2);
}

/** The figures of any place but a river, by their names. */
function placeFigures(world, place) {
  if (place.kind === "road") {
    const crossings = place.stretches.flatMap((road) => road.crossings);
    const count = (kind) => crossings.filter((crossing) => crossing.kind === kind).length;
    return { Length: sizeText(world, place), Bridges: count("bridge"), Fords: count("ford"), Ferries: count("ferry") };
  }
  const block = world.blockAt(place.at);
  if (block === null) return {};
  const { heightM, depthM, biome, rainMm, temperatureC, dischargeM3s } = world.read(block);
  const own = {
    lake: { Area: sizeText(world, place), Level: height(heightM), Deepest: height(place.depthM ?? 0), Outflow: dischargeM3s ? flow(dischargeM3s) : "None" },
    sea: { "Depth here": height(depthM) },
  }[place.kind];
  const land = { [place.spine ? "Height here" : "Height"]: height(place.heightM ?? heightM), Biome: capital(biome) };
  return { ...(own ?? land), "Rain in a year": `${rainMm.toLocaleString("en")} mm`, "Mean temperature": celsius(temperatureC) };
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
