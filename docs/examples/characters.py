"""Characters that chase, feed, wander and hide, with one batch a tick. docs/characters.md explains it.

Usage: python3 characters.py [URL [TICKS]]
"""

import dataclasses
import http.client
import json
import math
import sys
import urllib.parse
from typing import Any

Point = list[float]
Json = dict[str, Any]

MAP = "yard"
YARD = {"kind": "mesh", "world": {"bounds": [[0, 0], [60, 40]], "agent_radius": 0.5, "obstacles": [
    {"id": "barn", "box": [[24, 14], [36, 26]]}, {"id": "cart", "box": [[8, 18], [12, 22]]},
    {"id": "well", "circle": {"center": [49, 20], "radius": 2}}, {"id": "fence", "segment": [[14, 34], [46, 34]]}]}}
FOOD = [[3, 37], [57, 3], [30, 37], [3, 3]]
SIGHT, STRIDE, HUNGRY = 18, 0.6, 90


class Navd:
    """One connection, kept open."""

    def __init__(self, url: str) -> None:
        self.connection = http.client.HTTPConnection(urllib.parse.urlsplit(url).netloc)

    def call(self, method: str, path: str, body: Json) -> Any:
        self.connection.request(method, path, json.dumps(body))
        reply = self.connection.getresponse()
        answer = json.load(reply)
        if reply.status >= 300:
            sys.exit(answer["detail"])
        return answer


@dataclasses.dataclass
class Character:
    name: str
    bold: bool  # chases the player, where the timid hide
    pos: Point
    path: list[Point] = dataclasses.field(default_factory=list)
    mode: str = "rests"
    sees_player: bool = False
    hunger: int = 0
    whim: Point | None = None

    def think(self, player: Point, tick: int) -> Json | None:
        """Chooses a mode, and returns the query for a new plan if it needs one."""
        was, here = self.mode, {"from": self.pos}
        if self.sees_player:
            self.mode = "chases" if self.bold else "hides"
            if self.bold:  # the target moves, so plan again on each tick
                return {"query": "path", **here, "to": player, "stop_within": 1.5}
            return {"query": "hide", **here, "threats": [player], "max_cost": 30}
        if self.path and was != "wanders":
            return None  # finishes what it has begun
        if self.hunger > HUNGRY:
            self.mode = "feeds"
            return {"query": "path", **here, "to_any": FOOD}
        self.mode = "wanders"
        if self.whim:
            goal, self.whim = self.whim, None
            return {"query": "path", **here, "to": goal}
        return None if self.path else {"query": "random", **here, "radius": 10, "seed": tick}

    def queries(self, player: Point, tick: int) -> dict[str, Json]:
        wanted: dict[str, Json] = {"sense": {"query": "raycast", "from": self.pos, "to": player}}
        if self.path:
            wanted["act"] = {"query": "follow", "pos": self.pos, "path": self.path, "distance": STRIDE}
        if plan := self.think(player, tick):
            wanted["plan"] = plan
        return wanted

    def take(self, answers: dict[str, Json], player: Point) -> None:
        self.sees_player = answers["sense"]["clear"] and math.dist(self.pos, player) < SIGHT
        self.hunger += 1
        if step := answers.get("act"):
            self.pos = step["pos"]
            self.path = [] if step["status"] == "blocked" else step["path"]  # a door has shut: think again
        if plan := answers.get("plan"):
            self.whim = plan["points"][0] if plan.get("points") else None
            self.path = plan.get("path", [])
        if self.hunger > HUNGRY and min(math.dist(self.pos, food) for food in FOOD) < 0.1:
            self.mode, self.hunger = "eats", 0


def run_tick(navd: Navd, characters: list[Character], player: Point, tick: int) -> None:
    wanted = [character.queries(player, tick) for character in characters]
    batch = [{"map": MAP, **query} for queries in wanted for query in queries.values()]
    results = navd.call("POST", "/v1/batch", {"queries": batch})["results"]
    for failed in (result["error"] for result in results if "error" in result):
        sys.exit(failed["detail"])
    answers = iter(results)
    for character, queries in zip(characters, wanted):
        character.take({purpose: next(answers) for purpose in queries}, player)


def main(url: str = "http://localhost:7070", ticks: str = "600") -> None:
    navd = Navd(url)
    navd.call("PUT", f"/v1/maps/{MAP}", YARD)
    characters = [Character("guard", True, [55, 36]), Character("hen", False, [40, 5]),
                  Character("goat", False, [5, 28])]
    for tick in range(int(ticks)):
        player = [30 + 13 * math.cos(tick / 40), 20 + 11.5 * math.sin(tick / 40)]  # walks round the barn
        before = [character.mode for character in characters]
        run_tick(navd, characters, player, tick)
        for character, mode in zip(characters, before):
            if character.mode != mode:
                print(f"{tick:4} {character.name} {character.mode} at {character.pos[0]:.1f},{character.pos[1]:.1f}")
    for character in characters:
        print(f"{character.name} ends {math.dist(character.pos, player):.1f} from the player")


if __name__ == "__main__":
    main(*sys.argv[1:])
