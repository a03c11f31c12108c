"""Builds the rooms, exits, items and creatures of rooms.json. Building again updates them."""

# Evennia has no type hints.
# mypy: disable-error-code="import-not-found, import-untyped"

import json
from collections import Counter
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from evennia import create_object, search_tag

from .water import SwumExit, WaterRoom, is_swum

At = tuple[int, ...]

# Each room is tagged with its coordinates, in this category.
TAG_CATEGORY = Path(__file__).parent.name
# Each item and creature is tagged with where it started, in this one.
THING_CATEGORY = f"{TAG_CATEGORY}_things"
ROOM_FACTS = ("kind", "terrain", "coast", "water", "reachable", "ford")
ITEM_FACTS = ("weight_kg", "unique", "armour", "coins")
CREATURE_FACTS = ("habitat", "life", "aggressive", "wanders")
LONGEST_KEY = 255
DIRECTIONS = {
    "north": ("n", (0, 1, 0)),
    "northeast": ("ne", (1, 1, 0)),
    "east": ("e", (1, 0, 0)),
    "southeast": ("se", (1, -1, 0)),
    "south": ("s", (0, -1, 0)),
    "southwest": ("sw", (-1, -1, 0)),
    "west": ("w", (-1, 0, 0)),
    "northwest": ("nw", (-1, 1, 0)),
    "up": ("u", (0, 0, 1)),
    "down": ("d", (0, 0, -1)),
}


def build() -> str:
    """Builds the area, all or nothing, and says where it starts."""
    area = json.loads(Path(__file__).with_name("rooms.json").read_text("utf-8"))
    places = {tuple(place["at"]): place for place in area["locations"]}
    with transaction.atomic():
        rooms = {at: build_room(at, place) for at, place in places.items()}
        for at, place in places.items():
            build_exits(at, place["exits"], rooms)
        build_things(area, rooms)
    start = rooms[tuple(area["start"])]
    return f"Built {len(rooms)} rooms. To go there: teleport {start.dbref}"


def find_room(at: At) -> Any:
    """The room at these coordinates, or None."""
    return search_tag(tag(at), category=TAG_CATEGORY).first()


def tag(at: At) -> str:
    return ",".join(map(str, at))


def plain(text: str) -> str:
    """The text, with nothing that Evennia or a terminal would take for markup."""
    return "".join(c for c in text if c >= " " or c == "\n").replace("|", "||")


def key_of(record: dict[str, Any]) -> str:
    return plain(record["name"][: LONGEST_KEY // 2].replace("\n", " "))


def build_room(at: At, place: dict[str, Any]) -> Any:
    name = key_of(place)
    room = find_room(at) or create_object(WaterRoom, key=name, tags=[(tag(at), TAG_CATEGORY)])
    if room.key != name:
        room.key = name
    facts = {key: place.get(key) for key in ROOM_FACTS}
    room.attributes.batch_add(("desc", plain(place["description"])), ("place", facts))
    return room


def build_exits(at: At, ways: dict[str, str], rooms: dict[At, Any]) -> None:
    room = rooms[at]
    missing = dict(ways)
    for old in room.exits:
        way = missing.pop(old.key, None)
        # An exit that leads out of the area was made by the game's own builders, and stays.
        is_ours = old.key in DIRECTIONS and old.destination.tags.get(category=TAG_CATEGORY)
        if is_ours and not way:
            old.delete()
        elif is_ours and is_swum(old) != (way == "swim"):
            old.swap_typeclass(exit_typeclass(way))
    for direction, way in missing.items():
        alias, step = DIRECTIONS[direction]
        create_object(
            exit_typeclass(way),
            key=direction,
            aliases=[alias],
            location=room,
            destination=rooms[tuple(a + d for a, d in zip(at, step, strict=True))],
        )


def exit_typeclass(way: str | None) -> Any:
    return SwumExit if way == "swim" else settings.BASE_EXIT_TYPECLASS


def build_things(area: dict[str, Any], rooms: dict[At, Any]) -> None:
    """Makes the items and creatures that are missing. One that has been moved stays where it is."""
    earlier = {
        thing.tags.get(category=THING_CATEGORY): thing
        for thing in search_tag(category=THING_CATEGORY)
    }
    counts: Counter[str] = Counter()

    def build_thing(record: dict[str, Any], at: At, holder: Any, is_creature: bool) -> None:
        name = key_of(record) or "thing"
        origin = f"{tag(at)} {name[: LONGEST_KEY // 2]}".lower()
        counts[origin] += 1
        label = f"{origin} {counts[origin]}"
        thing = earlier.pop(label, None)
        if not thing:
            base = settings.BASE_OBJECT_TYPECLASS
            typeclass = settings.BASE_CHARACTER_TYPECLASS if is_creature else base
            thing = create_object(typeclass, key=name, tags=[(label, THING_CATEGORY)])
            thing.location, thing.home = holder, rooms[at]
            if record.get("habitat") == "water":
                thing.db.under_bridge = holder
        facts = [(key, record.get(key)) for key in (CREATURE_FACTS if is_creature else ITEM_FACTS)]
        thing.attributes.batch_add(("desc", plain(record["description"])), *facts)
        for inner in record.get("contents", []):
            build_thing(inner, at, thing, False)

    for key in ("items", "npcs"):
        for record in area.get(key, []):
            at = tuple(record["at"])
            build_thing(record, at, rooms[at], key == "npcs")
    # What the area no longer has goes, unless a player has taken it away.
    for thing in earlier.values():
        if thing.location and thing.location == thing.home:
            thing.delete()
