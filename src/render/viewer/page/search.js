// Finding a place by its name.

const MOST_RESULTS = 40;
/** What the list shows before anything is typed. */
const NOTABLE = [["Longest rivers", ["river"], 10], ["Largest towns", ["city", "town"], 6], ["Largest lakes", ["lake"], 4], ["Highest peaks", ["peak"], 4]];

/** Without case, accents and punctuation, which people do not type. */
const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'’]/g, "").replace(/[\p{P}\s]+/gu, " ").trim();

/** The places that have every word in their name or kind, the best match first. */
function search(places, typed) {
  const query = plain(typed);
  const rank = (place) => {
    const name = (place.plain ??= plain(place.title));
    const hasWords = query.split(" ").every((word) => `${name} ${place.kind}`.includes(word));
    const matches = [name === query, ` ${name} `.includes(` ${query} `), ` ${name}`.includes(` ${query}`), name.includes(query), hasWords];
    // A road is named after its towns, which are more likely meant.
    return hasWords ? matches.indexOf(true) + (place.kind === "road" && !matches[0] ? matches.length : 0) : -1;
  };
  const ranked = places.map((place) => [rank(place), place]).filter(([rank]) => rank >= 0);
  return ranked.sort((a, b) => a[0] - b[0]).map(([, place]) => place);
}

function showList(features, choose) {
  const typed = byId("search").value.trim();
  const list = (heading, places, note) => {
    const item = (place) => {
      const button = element("button", element("span", place.title), element("span", note(place)));
      button.onclick = () => choose(place);
      return element("li", button);
    };
    return element("section", element("h2", heading), element("ol", ...places.map(item)));
  };
  const size = (place) => sizeText(features.world, place);
  const notable = () => NOTABLE.flatMap(([heading, kinds, count]) => {
    const places = kinds.flatMap((kind) => features.byKind[kind]).slice(0, count);
    return places.length > 0 ? [list(heading, places, (place) => size(place) ?? KINDS[place.kind])] : [];
  });
  const found = () => {
    const places = search(features.named, typed);
    const count = places.length > MOST_RESULTS ? `The first ${MOST_RESULTS} of ${places.length}` : `${places.length || "Nothing"} found`;
    return [list(count, places.slice(0, MOST_RESULTS), (place) => [KINDS[place.kind], size(place)].filter(Boolean).join(" · "))];
  };
  byId("list").replaceChildren(...(typed ? found() : notable()));
}
