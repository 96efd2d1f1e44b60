"""The conformance kit: all the checks of one plugin or variant file."""

import traceback
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grandfront import GrandfrontError, Rules, load
from grandfront.authoring.idle_rules import idle_rules, misspelt_games
from grandfront.authoring.in_play import check_in_play, check_staged_play, parts_of
from grandfront.authoring.own_tests import failures, require_pytest, run_pytest, unproved
from grandfront.authoring.project import Project
from grandfront.authoring.trials import check_evaluators, check_saves
from grandfront.bots import make_bot
from grandfront.pictures.outlines import drawn_map
from grandfront.rules.loading.discovery import Source, entry_points, file_source, find, installed_source
from grandfront.support.files import TomlText
from grandfront.support.names import fold
from grandfront.testing import check_random_play

FRONTS_A_ROUND = 4


class Finding(NamedTuple):
    check: str
    subject: str
    passed: bool
    detail: str


def _fault(failure: BaseException, folder: Path | None) -> str:
    """What went wrong, and the last line of the plugin's own code that it went through."""
    cause = failure.__cause__ or failure
    own = [at for at in traceback.extract_tb(cause.__traceback__) if folder and folder in Path(at.filename).parents]
    name = "" if isinstance(failure, AssertionError | GrandfrontError) else f"{type(failure).__name__}: "
    return f"{name}{failure}" + "".join(f" ({at.filename}, line {at.lineno})" for at in own[-1:])


class Kit:
    def __init__(self, seed: int, max_rounds: int) -> None:
        self._seed, self._max_rounds = seed, max_rounds
        self._folder: Path | None = None
        self._loaded: list[Rules] = []
        self._rules: dict[str, None] = {}  # that the plugin declares, for any game that it was loaded with

    def _try(self, check: str, subject: str, attempt: Callable[[], str]) -> Finding:
        try:
            return Finding(check, subject, True, attempt())
        except Exception as failure:  # a plugin may fail in any way at all
            return Finding(check, subject, False, _fault(failure, self._folder))

    def _play(self, rules: Rules) -> Iterator[Finding]:
        subject, seed, rounds = " with ".join([rules.game, *rules.variants]), self._seed, self._max_rounds
        self._loaded.append(rules)
        source = (rules.game, *rules.variants)[-1]
        self._rules |= dict.fromkeys(f"{source}:{rule['id']}" for rule in rules.rules if rule["source"] == source)
        if rules.variants and all(rule["source"] != source for rule in rules.rules):
            yield Finding("rule", source, False, f"it declares no rule for {rules.game}, so it does nothing")

        def at_random() -> str:
            return f"{check_random_play(rules, games=1, seed=seed, max_rounds=rounds)} actions"

        yield self._try("random play", subject, at_random)
        yield self._try("small fronts", subject, partial(check_staged_play, rules, seed, FRONTS_A_ROUND * rounds))
        yield self._try("evaluators", subject, partial(check_evaluators, rules, seed))
        yield self._try("saves", subject, partial(check_saves, rules, seed, rounds))
        if not (found := self._try("map", subject, lambda: str(bool(drawn_map(rules._ruleset))))).passed:
            yield found  # loading does not read a plugin's map

    def _variant(self, source: Source, request: str | Path) -> Iterator[Finding]:
        """With each installed game that it names; or, if it names none, with each that it can be loaded with."""
        wanted, refusals, loaded = {fold(game) for game in source.about.games}, [], 0
        for game in (game for game in entry_points("game") if not wanted or fold(game) in wanted):
            try:
                rules = load(game, [request])
            except GrandfrontError as failure:
                refusals.append((f"{game} with {source.name}", _fault(failure, self._folder)))
            else:
                loaded += 1
                yield from self._play(rules)
        excused = bool(loaded and not wanted)
        for subject, problem in refusals:
            yield Finding("loading", subject, excused, "left out, since it does not fit: " * excused + problem)
        if not (loaded or refusals):
            yield Finding("loading", source.name, False, f"it is for {', '.join(source.about.games)}; install one")

    def _plugins(self, project: Project) -> Iterator[Finding]:
        for kind in ("game", "variant"):
            for name in project.points[kind]:
                try:
                    source = installed_source(find(kind, name))
                    yield from self._play(load(name)) if kind == "game" else self._variant(source, name)
                except GrandfrontError as failure:
                    yield Finding("loading", name, False, _fault(failure, self._folder))
        for name in project.points["bot"]:
            yield self._try("loading", name, lambda: f"the bot {type(make_bot(name)).__name__}")  # noqa: B023

    def _tests(self, project: Project, path: Sequence[str]) -> Iterator[Finding]:
        on = run_pytest(project.folder, path)
        passed = sum(not (case.problem or case.skipped) for case in on)
        yield Finding("tests", project.name, not failures(on), "\n".join(failures(on)) or f"{passed} pass")
        off = run_pytest(project.folder, path, "--rules-off")
        faults = [fault for fault in failures(off) if fault not in failures(on)]
        proved = sum(not (case.problem or case.skipped) for case in off)
        yield Finding("rules off", project.name, not faults, "\n".join(faults) or f"{proved} fail, as they should")
        problems = dict(unproved(self._rules, off, on))
        for rule in self._rules:
            yield Finding("rule", rule, rule not in problems, problems.get(rule, "a test fails without it"))

    def _file(self, path: Path) -> Iterator[Finding]:
        toml = TomlText.read(path)
        if "basedon" in map(fold, toml.parse()):
            yield from self._play(load(path))
        else:
            source = file_source(toml)
            yield from self._variant(source, path)
            faults = dict(misspelt_games(source, source.data_rules) if self._loaded else ())
            faults |= dict(idle_rules(source, path, self._loaded))
            for rule, why in faults.items():
                yield Finding("rule", rule, False, why)
            for part in (part for part in parts_of(source, self._loaded) if self._loaded and part.rule not in faults):
                yield self._try("rule", str(part), partial(check_in_play, part, toml, self._loaded, self._seed))

    def run(self, path: Path) -> Iterator[Finding]:
        if path.name == "pyproject.toml" and path.is_file():
            path = path.parent
        if not path.is_dir():
            yield from self._file(path)
            return
        project = Project(path)
        self._folder = project.folder
        require_pytest()
        with project.on_path() as added:
            loads = True
            for finding in self._plugins(project):
                loads &= finding.passed or finding.check != "loading"
                yield finding
            if loads:  # if not, every test would say so again
                yield from self._tests(project, added)
