"""Nothing that comes from Python may crash a kernel: it works, or it raises."""

from contextlib import suppress
from random import Random

import pytest

from editions import REVISED, SECOND
from grandfront import load
from grandfront.kernels.battle.program import OpKind, Program
from grandfront.kernels.battle.stepper import Stepper
from grandfront.kernels.graph.search import Graph
from grandfront.kernels.graph.space_set import SpaceSet
from grandfront.kernels.position.buffer import Unit
from grandfront.kernels.support.item import Item
from grandfront.odds.solvers.linear import exact
from grandfront.odds.solvers.linear.loss_tables import LossTables
from grandfront.odds.solvers.markov import forward
from grandfront.odds.solvers.markov.backward import ExactOracle
from grandfront.odds.solvers.monte_carlo import MonteCarloSampler
from grandfront.odds.solvers.outcomes import Endings
from grandfront.odds.solvers.policy import PolicyProgram
from grandfront.odds.solvers.pooled.layout import PooledLayout
from grandfront.odds.solvers.pooled.sampler import PooledSampler
from grandfront.rules.battle import codegen

REFUSALS = (ValueError, TypeError, LookupError, OverflowError, AttributeError)


def test_things_of_another_board_are_refused():
    state, other = (rules.new_game(0).view().state.copy() for rules in (REVISED, SECOND))
    world, stranger = state.world, other.world.spaces[-1]
    attempts = [
        lambda: world.graph.search(stranger, 2, world.land, world.land),
        lambda: world.graph.search(world.spaces[0], 2, other.world.land, world.land),
        lambda: world.land | other.world.land,
        lambda: SpaceSet(world.spaces, [Item(10**6, "far")]),
        lambda: Graph(world.spaces, [[stranger]] * len(world.spaces)),
        lambda: state["owner", stranger],
        lambda: state["owner",],
        lambda: state.assign(other),
        lambda: state.delete_unit(other.units()[0]),
        lambda: state.units_among(b"\1"),
        lambda: Unit().space,
        lambda: world.land.__init__(other.world.spaces),
        lambda: world.spaces[0] in SpaceSet.__new__(SpaceSet),
    ]
    for attempt in attempts:
        with pytest.raises(REFUSALS):
            attempt()


def test_a_removed_unit_and_a_frozen_position_are_guarded():
    frozen = REVISED.new_game(0).view().state
    state = frozen.copy()
    unit = state.units()[-1]
    state.delete_unit(unit)
    with pytest.raises(LookupError):
        unit.moved = 1
    with pytest.raises(TypeError, match="read-only"):
        frozen.units()[0].moved = 1


def test_an_undo_record_fits_only_the_position_that_made_it():
    before = REVISED.new_game(0).view().state
    after, other = before.copy(), before.copy()
    after.units()[0].moved, other.units()[0].moved = 1, 2
    undo = after.undo_to(before)
    with pytest.raises(ValueError, match="another position"):
        other.revert(undo)
    after.revert(undo)
    assert after.to_bytes() == before.to_bytes()


@pytest.mark.parametrize("size", [63, 64, 255, 256, 700])
def test_a_set_holds_a_board_of_any_size(size):
    spaces = tuple(Item(index, str(index)) for index in range(size))
    ends = SpaceSet(spaces, [spaces[-1], spaces[0]])
    assert list(ends) == [spaces[0], spaces[-1]]
    assert list(SpaceSet(spaces, spaces) - ends) == list(spaces[1:-1])


def spoil(value, rng):
    if isinstance(value, list | tuple) and value:
        at = rng.randrange(len(value))
        return type(value)([*value[:at], *[spoil(value[at], rng)] * (rng.random() < 0.9), *value[at + 1 :]])
    return rng.choice([-2, -1, 0, 1, 2, 3, 5, 40, 2**31 - 1, -(2**31), 2**70, None])


@pytest.mark.parametrize(
    ("attack", "defend", "keywords"),
    [
        ("1 sub, 1 fighter, 1 bb, 1 transport, 1 bomber", "1 sub, 1 dd, 1 transport, 1 carrier, 1 cruiser", {}),
        ("1 inf, 1 art, 1 bomber", "1 inf, 1 tank", {"keep_land": True}),
        ("1 inf, 1 fighter, 1 bomber", "1 inf, 1 aa", {"low_luck": True}),
    ],
)
def test_a_spoilt_program_is_refused_or_runs(monkeypatch, attack, defend, keywords):
    recorded = {}
    monkeypatch.setattr(codegen, "Program", lambda **given: Program(**(recorded.update(given) or given)))
    load("1942" if "sub" in attack else "revised").odds(attack, defend, **keywords)
    rng, accepted = Random(0), 0
    for _ in range(3000):
        key = rng.choice(list(recorded))
        with suppress(*REFUSALS):
            program = Program(**recorded | {key: spoil(recorded[key], rng)})
            counts = [int(rng.random() < 0.2) for _ in recorded["rank"]]
            policy_program, starts = PolicyProgram(program, *rng.choice([(), (2, 2, True, False, 1, 2)])), [(counts, 1)]
            forward.solve(policy_program, starts, 1, 0, None, 1_000_000, 1 << 20)
            ExactOracle(PolicyProgram(program), 0.5, starts, 1, 0, 1_000_000, 1 << 20)
            if (loss_tables := LossTables(policy_program, counts, 0, 1_000_000, 1 << 20)).hold(starts):
                exact.solve(loss_tables, starts)
                MonteCarloSampler(policy_program, counts, loss_tables=loss_tables).run(1, 0, 10, Endings(program))
            accepted += 1
            played = Stepper(program, counts)
            for _ in range(12):
                if played.seek() == OpKind.SALVO:
                    played.fire({pool: b"\1" * dice for pool, dice, _ in played.volleys() if dice < 1000})
                    while played.hits:
                        played.take_hit(played.default_target())
                played.finish_op()
    assert 0 < accepted < 3000
    for counts in ([], [-1] * len(recorded["rank"]), [2**31 - 1] * len(recorded["rank"])):
        with pytest.raises(REFUSALS):
            MonteCarloSampler(PolicyProgram(Program(**recorded)), counts)


def test_a_spoilt_program_of_pools_is_refused_or_runs(monkeypatch, variant):
    source = """
        def set_up(rules):
            rules.merge({"units": {"tank": {"hit_points": 3}}})
            land, how = rules.battle("land"), dict(pooled=True, spends=False, chosen_by="firer", confirm=4, die=3)
            land.replace("attack", Volley(marks_targets=True, **how))
            land.replace("defence", Volley(Units(flag="targeted"), hits_per=2, when=enemy(Units("tank")), **how))
            land.add("tired", Weaken(Units("tank"), percent=50))
        RULES = [Rule("r", "", set_up)]
    """
    recorded = {}
    monkeypatch.setattr(codegen, "Program", lambda **given: Program(**(recorded.update(given) or given)))
    load("revised", [variant("pools", source)], without=["artillery-support"]).odds(
        "1 inf, 1 tank", "1 tank, 1 fighter"
    )
    rng, accepted = Random(0), 0
    for _ in range(2000):
        key = rng.choice(list(recorded))
        with suppress(*REFUSALS):
            program = Program(**recorded | {key: spoil(recorded[key], rng)})
            counts, policy_program = [rng.choice([0, 0, 1, 3]) for _ in recorded["rank"]], PolicyProgram(program)
            forward.solve(policy_program, [(counts, 1)], 1, 0, None, 1_000_000, 1 << 20)
            layout = PooledLayout(policy_program, counts, rng.sample(range(len(counts)), len(counts)))
            PooledSampler(layout).run(1, 0, 5, Endings(program))
            accepted += 1
    assert 0 < accepted < 2000
