"""A play-by-post service. Each run starts a game or reads one letter; the games wait in a store between runs.

python play_by_post.py FOLDER new GAME [ROUNDS]
python play_by_post.py FOLDER letter SEAT REVISION < letter.txt
"""

import json
import sys
import tomllib
from pathlib import Path
from typing import Any

from grandfront.protocol import Server


class Refused(Exception):
    pass


def call(server: Server, method: str, *, guest: bool = False, **params: Any) -> Any:
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    reply = json.loads(server.handle(json.dumps(request), guest=guest) or "")
    if "error" in reply:
        raise Refused(reply["error"]["message"])
    return reply["result"]


def start(server: Server, game: str, rounds: str = "30") -> None:
    started = call(server, "new_game", game=game, max_rounds=int(rounds))
    print(f"Commitment, for everyone: {started['commitment']}")
    for side in call(server, "describe", id=started["id"])["sides"]:
        if not side["neutral"]:
            seat = call(server, "seat", id=started["id"], powers=side["name"])
            print(f"Seat, for the {side['name']} alone: {seat['id']}")


def read_letter(server: Server, seat: str, revision: int, letter: str) -> None:
    """A line is an action, `default`, or `orders` and a line of TOML. Sent twice, a letter plays nothing twice."""
    for line in filter(None, map(str.strip, letter.splitlines())):
        if line.startswith("orders "):
            call(server, "standing_orders", guest=True, id=seat, orders=tomllib.loads(f"orders = {line[7:]}")["orders"])
            continue
        pending = call(server, "decision", guest=True, id=seat)
        action = (pending and pending["default"]) or line if line == "default" else line
        played = call(server, "push", guest=True, id=seat, action=action, revision=revision)
        revision = played["revision"]
        print(*(event["text"] for event in played["events"] if event["text"]), sep="\n")


def publish(server: Server, forum: Path) -> None:
    """Post each finished turn, and once a game is over its save, with which the players can verify the dice."""
    for game in call(server, "games")["games"]:
        thread = forum / call(server, "status", id=game["id"])["commitment"][:12]  # the host's id must not be shown
        thread.mkdir(parents=True, exist_ok=True)
        for number, turn in enumerate(call(server, "summary", id=game["id"])["turns"]):
            if turn["finished"] and not (post := thread / f"turn-{number + 1}.md").exists():
                summary = call(server, "summary", id=game["id"], turn=number, picture=True)
                post.with_suffix(".svg").write_text(summary["svg"], encoding="utf-8")
                post.write_text(f"{summary['markdown']}\n![The board]({post.stem}.svg)\n", encoding="utf-8")
        if game["waiting_for"] is None:
            (thread / "save.json").write_text(call(server, "save", id=game["id"])["save"], encoding="utf-8")


def main(folder: str, command: str, *words: str) -> None:
    Path(folder).mkdir(exist_ok=True)
    with Server(store=Path(folder, "games.sqlite")) as server:
        if command == "new":
            return start(server, *words)
        seat, revision = words
        try:
            read_letter(server, seat, int(revision), sys.stdin.read())
        except (Refused, tomllib.TOMLDecodeError) as refusal:
            print(f"Refused, with the rest of the letter: {refusal}")
        publish(server, Path(folder, "forum"))
        view = call(server, "view", guest=True, id=seat)
        print(view["decision"]["prompt"] if view["decision"] else "There is nothing for you to answer.")
        print(f"Revision {view['revision']}, waiting for {view['waiting_for'] or 'nobody'}.")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Refused as refusal:
        sys.exit(str(refusal))
