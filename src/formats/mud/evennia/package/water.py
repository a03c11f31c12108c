"""Water for Evennia: swum exits, currents, and bridges with a deck.

A room's facts are in `room.db.place`. Someone is under a bridge, rather than on
its deck, while their `db.under_bridge` is that room. Creatures, which have a
`db.habitat`, do not drift.
"""

# Evennia has no type hints.
# mypy: disable-error-code="import-not-found, import-untyped, misc"

from typing import Any

from django.conf import settings
from evennia import CmdSet, Command
from evennia.utils import class_from_module, delay

DRIFT_SECONDS = 20

BaseRoom: Any = class_from_module(settings.BASE_ROOM_TYPECLASS)
BaseExit: Any = class_from_module(settings.BASE_EXIT_TYPECLASS)


class SwumExit(BaseExit):
    """An exit that only `swim` and the current can take."""

    def at_traverse(self, traveller: Any, target: Any, **kwargs: Any) -> None:
        traveller.msg(f"That way is water: swim {self.key}.")


class WaterRoom(BaseRoom):
    """Any room of the area: land, coast, water or bridge."""

    def at_object_creation(self) -> None:
        super().at_object_creation()
        self.db.place = {"kind": "land", "water": None}

    def at_cmdset_get(self, **kwargs: Any) -> None:
        super().at_cmdset_get(**kwargs)
        if not self.cmdset.has(WaterCmdSet):
            self.cmdset.add(WaterCmdSet)

    def stroke_succeeds(self, swimmer: Any, direction: str) -> bool:
        """Override to roll against a skill. A swimmer who fails is swept on."""
        return True

    def at_drift(self, thing: Any) -> None:
        """Called before the current moves something. Override to add rocks."""

    @property
    def water(self) -> Any:
        """The current, strength, upstream and depth. Empty where it is dry."""
        return self.db.place["water"] or {}

    def in_water(self, thing: Any) -> bool:
        kind = self.db.place["kind"]
        return bool(kind == "water" or (kind == "bridge" and thing.db.under_bridge == self))

    def swum_exits(self) -> list[Any]:
        """Those that the current leaves open."""
        only = self.water.get("current") if self.water.get("upstream") == "block" else None
        return [way for way in self.exits if is_swum(way) and only in (None, way.key)]

    def swim(self, thing: Any, way: Any) -> None:
        thing.db.under_bridge = way.destination
        if not thing.move_to(way.destination, move_type="swim"):
            thing.db.under_bridge = self

    def sweep(self, thing: Any) -> None:
        direction = self.water.get("swept_to") or self.water.get("current")
        for way in self.swum_exits():
            if way.key == direction:
                thing.msg(f"The current carries you {direction}.")
                self.swim(thing, way)

    def start_drift(self, thing: Any) -> None:
        thing.db.drift_count = (thing.db.drift_count or 0) + 1
        if self.water.get("current") and self.in_water(thing) and not thing.db.habitat:
            delay(DRIFT_SECONDS, drift, self, thing, thing.db.drift_count, persistent=True)

    def at_pre_object_leave(self, leaver: Any, destination: Any, **kwargs: Any) -> bool:
        if kwargs.get("move_type") == "traverse" and self.in_water(leaver):
            leaver.msg("You are in the water. Swim, or climb.")
            return False
        return bool(super().at_pre_object_leave(leaver, destination, **kwargs))

    def at_object_receive(self, thing: Any, source: Any, **kwargs: Any) -> None:
        super().at_object_receive(thing, source, **kwargs)
        if thing.destination:
            return
        if kwargs.get("move_type") != "swim":
            dropped_below = source and source.location == self and self.in_water(source)
            thing.db.under_bridge = self if dropped_below else None
        self.start_drift(thing)

    def filter_visible(self, things: Any, looker: Any, **kwargs: Any) -> list[Any]:
        visible = super().filter_visible(things, looker, **kwargs)
        afloat = self.in_water(looker)
        return [t for t in visible if not (is_swum(t) or (afloat and t.destination))]

    def get_display_footer(self, looker: Any, **kwargs: Any) -> str:
        lines = [super().get_display_footer(looker, **kwargs)]
        if current := self.water.get("current"):
            lines.append(f"The current runs {current}.")
        if self.water and not self.in_water(looker):
            lines.append("You could jump into the water.")
        elif ways := self.swum_exits():
            lines.append("|bSwim:|n " + ", ".join(map(label, ways)))
        if self.db.place.get("reachable") and self.in_water(looker):
            lines.append("The bridge is low enough to climb.")
        return "\n".join(filter(None, lines))


def is_swum(thing: Any) -> bool:
    return isinstance(thing, SwumExit)


def label(way: Any) -> str:
    is_dry = isinstance(way.destination, WaterRoom) and not way.destination.water
    return f"{way.key} (shore)" if is_dry else str(way.key)


def drift(room: Any, thing: Any, count: int) -> None:
    """Moves a thing on, unless it has moved by itself since the timer started."""
    if not (room and thing and thing.pk and thing.db.drift_count == count):
        return
    if thing.location == room and room.in_water(thing):
        room.at_drift(thing)
        room.sweep(thing)


class CmdSwim(Command):
    """Enter the water, or take a stroke.

    Usage: swim [direction]
    """

    key = "swim"

    def func(self) -> None:
        swimmer, room, wanted = self.caller, self.obj, self.args.strip().lower()
        afloat = room.in_water(swimmer)
        ways = room.swum_exits()
        chosen = [way for way in ways if wanted in (way.key, *way.aliases.all())]
        if not wanted and not afloat:
            chosen = ways
        if room.water and not afloat:
            swimmer.msg("You are on the bridge. Jump first.")
        elif not ways:
            swimmer.msg("There is nowhere to swim from here.")
        elif len(chosen) != 1:
            swimmer.msg(f"You can swim {', '.join(map(label, ways))}.")
        elif not afloat or room.stroke_succeeds(swimmer, chosen[0].key):
            room.swim(swimmer, chosen[0])
        else:
            swimmer.msg("You flounder.")
            room.sweep(swimmer)


class CmdJump(Command):
    """Jump from a bridge into the water."""

    key = "jump"

    def func(self) -> None:
        jumper, room = self.caller, self.obj
        if not room.water or room.in_water(jumper):
            jumper.msg("You are not on a bridge.")
            return
        jumper.db.under_bridge = room
        jumper.msg("You jump into the water.")
        room.start_drift(jumper)


class CmdClimb(Command):
    """Climb from the water onto a low bridge."""

    key = "climb"

    def func(self) -> None:
        climber, room = self.caller, self.obj
        if room.db.place.get("reachable") and room.in_water(climber):
            climber.db.under_bridge = None
            climber.msg("You climb onto the bridge.")
        else:
            climber.msg("There is no bridge within reach.")


class WaterCmdSet(CmdSet):
    key = "water"

    def at_cmdset_creation(self) -> None:
        for command in (CmdSwim, CmdJump, CmdClimb):
            self.add(command())
