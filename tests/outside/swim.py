"""Loads an exported area in a real Evennia, and swims it over telnet.

    swim.py AREA

The area needs a low bridge over flowing water, and a bank by flowing water. The game is made in
a temporary folder, and listens on 127.0.0.1 only. THALWEG names the binary, if not on the PATH.
"""

import json
import os
import re
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

Place = dict[str, Any]

HOST = "127.0.0.1"
HOSTILE = "\"Quoted\" |rred {x} $you() <script> ~ ../ '''"
STEPS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
DRIFT_SECONDS = 20
BUILD_SECONDS = 1800


class Player:
    def __init__(self, port: int, package: str) -> None:
        self.link = socket.create_connection((HOST, port), timeout=30)
        self.package = package
        self.read_until("connect")
        self.link.settimeout(BUILD_SECONDS)

    def read_until(self, pattern: str) -> str:
        text = ""
        while not re.search(pattern, text):
            received = self.link.recv(65536)
            assert received, f"the server hung up after: {text}"
            text = re.sub(r"\x1b\[[0-9;]*m", "", text + received.decode(errors="ignore"))
            assert "Traceback" not in text, text
        return text

    def send(self, line: str, until: str) -> str:
        self.link.sendall(f"{line}\r\n".encode())
        return self.read_until(until)

    def python(self, statements: str, expression: str) -> str:
        """Runs Python in the game. Its end is marked, so that all earlier text is consumed."""
        text = self.send(
            f"py {statements}; me.msg('<' * 3 + str({expression}) + '>' * 3)", "<<<.*>>>"
        )
        return str(re.findall("<<<(.*)>>>", text)[-1])

    def teleport(self, place: Place) -> None:
        find = f"from world.{self.package}.builder import find_room"
        self.python(find, f"me.move_to(find_room({tuple(place['at'])}), move_type='teleport')")

    def expect(self, at: list[int], in_water: bool, what: str) -> None:
        state = self.python("pass", "(here.tags.all(), here.in_water(me))")
        assert state == str(([",".join(map(str, at))], in_water)), f"{what}: at {state}"
        print(f"ok: {what}")


def step(place: Place, direction: str) -> list[int]:
    (x, y, z), (dx, dy) = place["at"], STEPS[direction]
    return [x + dx, y + dy, z]


def choose(places: list[Place]) -> tuple[Place, Place, str, Place]:
    """A low bridge; and a bank, with the direction of gentle flowing water, and that water."""
    flowing = {
        tuple(place["at"]): place
        for place in places
        if (water := place.get("water"))
        and water["current"] in STEPS
        and water["upstream"] != "block"
    }
    bridge = next(place for place in flowing.values() if place.get("reachable"))
    for bank in (place for place in places if place["kind"] == "coast"):
        for direction in STEPS:
            river = flowing.get(tuple(step(bank, direction)))
            if river and bank["exits"].get(direction) == "swim":
                return bridge, bank, direction, river
    raise SystemExit("the area has no bank by flowing water")


def swim(player: Player, bridge: Place, bank: Place, direction: str, river: Place) -> None:
    player.teleport(bank)
    view = player.send("look", "Swim:")
    assert view.count(HOSTILE) == 2, view
    assert not re.search(rf"Exits:.*\b{direction}\b", view), view
    player.send(direction, "That way is water")
    player.expect(bank["at"], False, "markup stays text, and a swum exit is not listed or walked")
    player.send(f"swim {direction}", r"\(shore\)")
    player.expect(river["at"], True, "swimming enters the river")
    started = time.monotonic()
    player.read_until("The current carries you")
    assert DRIFT_SECONDS - 5 < time.monotonic() - started < DRIFT_SECONDS + 10
    player.expect(step(river, river["water"]["current"]), True, "the current moves a swimmer")

    player.teleport(bridge)
    player.send("swim", "Jump first")
    player.send("jump", "You jump")
    deck = next(way for way, kind in bridge["exits"].items() if kind != "swim")
    player.send(deck, "You are in the water")
    player.expect(bridge["at"], True, "a jump ends under the bridge, out of reach of its road")
    player.send("climb", "You climb")
    player.expect(bridge["at"], False, "a climb ends on the deck")
    player.send("jump", "You jump")
    player.send(f"swim {bridge['water']['current']}", "Swim:")
    player.expect(step(bridge, bridge["water"]["current"]), True, "a stroke leaves the bridge")


def meet(player: Player, area: dict[str, Any]) -> None:
    """Every item and creature is where the area has it, and a container holds its contents."""
    for thing in area.get("items", []) + area.get("npcs", []):
        player.teleport(thing)
        found = f"next(it for it in here.contents if it.key == {thing['name']!r})"
        held = player.python("pass", f"[inner.key for inner in {found}.contents]")
        assert held == str([inner["name"] for inner in thing.get("contents", [])]), held
        player.send(f"look {thing['name']}", re.escape(thing["description"]))
    print("ok: the items and creatures are there, and can be looked at")


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def main(area_folder: Path, scratch: Path) -> None:
    area = json.loads((area_folder / "area.json").read_text("utf-8"))
    bridge, bank, direction, river = choose(area["locations"])
    bank["name"] = bank["description"] = HOSTILE
    (scratch / "area.json").write_text(json.dumps(area), "utf-8")

    game, port, password = scratch / "game", free_port(), secrets.token_hex(12)
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "EVENNIA_SUPERUSER_USERNAME": "designer",
        "EVENNIA_SUPERUSER_PASSWORD": password,
        "EVENNIA_SUPERUSER_EMAIL": "",
    }

    def run(*command: str, folder: Path = game) -> None:
        subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.DEVNULL)

    run("evennia", "--init", "game", folder=scratch)
    with (game / "server/conf/settings.py").open("a") as settings:
        settings.write(f"\nTELNET_PORTS = [{port}]\nTELNET_INTERFACES = ['{HOST}']\n")
        settings.write(f"AMP_PORT = {free_port()}\nAMP_HOST = AMP_INTERFACE = '{HOST}'\n")
        settings.write("WEBSERVER_ENABLED = WEBCLIENT_ENABLED = False\n")
    thalweg = os.environ.get("THALWEG", "thalweg")
    run(thalweg, "export", str(scratch), "--to", "evennia", "-o", str(game), folder=Path.cwd())
    package = next(game.glob("world/*_area")).name
    run("evennia", "migrate")
    try:
        # The first start ends in a restart, and on a busy machine may start only the portal.
        for _ in range(3):
            run("evennia", "start")
            time.sleep(15)
        player = Player(port, package)
        player.send(f"connect designer {password}", "Limbo")
        counts = set()
        for _ in range(2):
            player.send(f"batchcode world.{package}.batch", f"Built {len(area['locations'])} rooms")
            counts.add(player.python("pass", "evennia.ObjectDB.objects.count()"))
        assert len(counts) == 1, counts
        print(f"ok: {len(area['locations'])} rooms are built, and a second run makes no copies")
        meet(player, area)
        swim(player, bridge, bank, direction, river)
    finally:
        run("evennia", "stop")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
