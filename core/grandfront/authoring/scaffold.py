"""Writes a new plugin from the files in `template`."""

import json
import re
import shutil
from importlib import metadata
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

from grandfront import GrandfrontError, Rules, load
from grandfront.rules.loading.discovery import entry_points
from grandfront.support.names import brief, fold

MOST_LETTERS = 40
MOST_OPENING_ACTIONS = 1000
# Where each template goes. They end in .txt so that no tool takes them for this package's own code or data.
_PLACES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "module.py": "src/$module/__init__.py",
    "rules.toml": "src/$module/rules.toml",
    "test.py": "tests/test_$snake.py",
}


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or len(name) > MOST_LETTERS:
        tidy = "-".join(re.findall(r"[a-z0-9]+", "-".join(map(fold, re.split(r"[\W_]", name)))))
        example = tidy if tidy[:1].isalpha() and len(tidy) <= MOST_LETTERS else "war-chest"
        raise GrandfrontError(
            f"{brief(name)} cannot name a variant: use up to {MOST_LETTERS} lower-case letters, digits and hyphens, "
            f"starting with a letter, as in {example}"
        )
    if name.startswith("grandfront"):
        raise GrandfrontError("leave grandfront out of the name; the package gets it in front")
    for kind in ("game", "variant"):
        if taken := [other for other in entry_points(kind) if fold(other) == fold(name)]:
            raise GrandfrontError(f"the name is taken by the installed {kind} {taken[0]}; choose another")
    module = f"grandfront_{name.replace('-', '_')}"
    if find_spec(module) or next(iter(metadata.distributions(name=module)), None):
        raise GrandfrontError(f"the name is taken by the installed package {module}; choose another")


def _first_mover(rules: Rules) -> tuple[str, int]:
    """Who has the first turn, and with what cash, if any opening takes its defaults."""
    game = rules.new_game(seed=1)
    for _ in range(MOST_OPENING_ACTIONS):
        if turn := next((event for event in game.events if event.kind == "turn"), None):
            return turn.data["power"], game.view().cash(turn.data["power"])
        if game.decision:
            game.push(game.decision.default)
    raise GrandfrontError(f"{rules.game} never comes to a first turn")


def _requirements(rules: Rules) -> list[str]:
    packages = {"grandfront": metadata.version("grandfront")}
    packages |= dict(filter(None, [rules._ruleset.request.game.package]))
    return [f"{package}>={'.'.join(version.split('.')[:2])}" for package, version in packages.items()]


def scaffold(name: str, game: str, parent: Path) -> list[Path]:
    """Return the files written, all under `parent / name`."""
    _check_name(name)
    rules, snake, folder = load(game), name.replace("-", "_"), parent / name
    if rules.game not in entry_points("game"):
        raise GrandfrontError(f"a plugin is written for an installed game, and {rules.game} is not one")
    power, cash = _first_mover(rules)
    values = {"name": name, "snake": snake, "module": f"grandfront_{snake}", "game": rules.game, "cash": cash}
    values |= {"power": json.dumps(power, ensure_ascii=False), "requirements": json.dumps(_requirements(rules))}
    texts = {
        folder / Template(place).substitute(values): Template(
            (files(__package__) / "template" / f"{template}.txt").read_text(encoding="utf-8")
        ).substitute(values)
        for template, place in _PLACES.items()
    }
    made = False
    try:
        if folder.exists() or folder.is_symlink():
            raise GrandfrontError(f"{folder} already exists, and is left as it is")
        folder.mkdir(parents=True)
        made = True
        for path, text in texts.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    except (OSError, ValueError) as failure:
        if made:
            shutil.rmtree(folder, ignore_errors=True)
        raise GrandfrontError(f"cannot write {folder}: {getattr(failure, 'strerror', None) or failure}") from None
    return list(texts)
