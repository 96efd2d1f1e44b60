"""Keeps the books for a game at a real table: python companion.py GAME SAVE"""

import sys
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import grandfront


def ask_for(roll: grandfront.OutOfDice) -> list[int]:
    place = f" in {roll.space}" if roll.space else ""
    shots = ", ".join(f"{shot['dice']} {shot['unit'] or 'pooled'} at {shot['strength']}" for shot in roll.shots)
    typed = input(f"{roll.power} rolls {roll.missing} for {roll.purpose}{place}{f' ({shots})' if shots else ''}: ")
    dice = [int(die) for die in typed.replace(",", " ").split()]
    if len(dice) != roll.missing:
        raise ValueError(f"that is {len(dice)} dice, not {roll.missing}; give the action again")
    return dice


def with_real_dice(game: grandfront.Game, step: Callable[[], list[grandfront.Event]]) -> list[grandfront.Event]:
    try:
        while True:
            try:
                return step()
            except grandfront.OutOfDice as roll:
                game.add_dice(ask_for(roll))
    finally:
        game.take_back_dice()  # those of a step that was given up must not be rolled in another


def obey(game: grandfront.Game, decision: grandfront.Decision, line: str) -> str:
    word, _, rest = line.partition(" ")
    if word == "undo":
        return f"Took back: {game.pop()}"
    if word == "summary":
        return game.summaries()[-1].to_text(dice=True)
    step = partial(game.edit, tomllib.loads(rest)) if word == "edit" else partial(game.push, line or decision.default)
    with_real_dice(game, step)
    return "\n".join(event.text for event in game.view().events if event.text)


def main(name: str, save: str) -> None:
    game = grandfront.open_game(save) if Path(save).exists() else grandfront.load(name).new_game(dice=[])
    while decision := game.decision:
        print(f"{decision.prompt} [{decision.default}]")
        try:
            print(obey(game, decision, input(f"{decision.power}, {decision.kind}> ").strip()))
        except (grandfront.GrandfrontError, ValueError) as mistake:
            print(mistake)
        except EOFError:
            return
        game.save(save)


if __name__ == "__main__":
    main(*sys.argv[1:])
