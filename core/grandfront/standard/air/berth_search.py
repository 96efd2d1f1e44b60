"""Where carriers should go so that the most aircraft find a berth: a branch-and-bound search over matchings.

It branches on how many decks come to a zone, and leaves it to a matching which carriers those are. So it never tries
two plans that differ only by swapping carriers.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import mul
from typing import Any, NamedTuple

from grandfront.plugin import Space, best_assignment

# The search gives up once it has looked at this many aircraft, over all of its steps.
MOST_WORK = 500_000
_UNIT = 1 << 16  # prices are whole numbers, so that every machine finds the same plan


class Deck(NamedTuple):
    """A carrier's free berths, and the zones that it could be in. `home` is None for one that is not placed yet."""

    berths: int
    zones: tuple[Space, ...]
    home: Space | None


class Berthing(NamedTuple):
    """A zone for each aircraft and for each deck, or None.

    `doubtful` is 0 unless the search gave up. Then a better plan might save up to so many more.
    """

    aircraft: list[Space | None]
    decks: list[Space | None]
    doubtful: int = 0


class _Call(NamedTuple):
    """A demand for one more deck of some size in a zone."""

    zone: Space
    berths: int
    unplaced: bool


class _Branch(NamedTuple):
    calls: tuple[_Call, ...]
    barred: frozenset[_Call]  # no more of these


class _Search:
    def __init__(
        self,
        choices: Sequence[Sequence[Space]],
        room: Mapping[Space, int],
        decks: Sequence[Deck],
        can_place: Callable[[Sequence[Space]], bool],
    ) -> None:
        self.choices, self.room, self.decks, self.can_place = choices, room, decks, can_place
        self.takers: dict[_Call, list[int]] = {}  # the decks that could answer each call
        for number, deck in enumerate(decks):
            for zone in deck.zones:
                self.takers.setdefault(_Call(zone, deck.berths, deck.home is None), []).append(number)
        zones = dict.fromkeys([*room, *(call.zone for call in self.takers)])
        self.visitors = {zone: [n for n, near in enumerate(choices) if zone in near] for zone in zones}
        self.prices, self.work = [_UNIT // 2] * len(choices), 0

    def run(self) -> tuple[tuple[_Call, ...], int]:
        """The best calls, and the fewest aircraft that any plan is proved to lose."""
        root = _Branch((), self._outdone())
        best, fewest, floor = root.calls, len(self.choices) + 1, self._lost_if_shared(root)
        stack: list[Iterator[_Branch]] = [iter([root])]
        is_first_try = True  # it is most often the best, so the dearer bound waits until it has failed
        while stack and fewest > floor:
            if self.work > MOST_WORK:
                return best, floor
            branch = next(stack[-1], None)
            if branch is None:
                stack.pop()
                if is_first_try:
                    is_first_try, floor = False, max(floor, self._lost_at_prices(root, fewest, 100))
            elif self._is_possible(branch.calls) and self._lost_if_shared(branch) < fewest:
                crowds = self._crowds(branch)
                if len(crowds) < fewest:
                    best, fewest = branch.calls, len(crowds)
                if is_first_try or self._lost_at_prices(branch, fewest, 10) < fewest:
                    stack.append(self._branches(branch, crowds))
        return best, fewest

    def assign(self, calls: Sequence[_Call]) -> list[Space | None]:
        return best_assignment(self.choices, self._room_with(calls))

    def _room_with(self, calls: Sequence[_Call]) -> Counter[Space]:
        room = Counter(self.room)
        for call in calls:
            room[call.zone] += call.berths
        return room

    def _outdone(self) -> frozenset[_Call]:
        """Calls that are never needed: the same decks can serve the same aircraft in another zone."""
        kept: list[_Call] = []
        for call in sorted(self.takers, key=lambda call: -len(self.visitors[call.zone]) - len(self.takers[call])):
            takers, visitors = set(self.takers[call]), set(self.visitors[call.zone])
            rivals = (each for each in kept if takers.issubset(self.takers[each]))
            if call.unplaced or not any(visitors.issubset(self.visitors[each.zone]) for each in rivals):
                kept.append(call)
        return frozenset(self.takers.keys() - kept)

    def _decks_for(self, calls: Sequence[_Call]) -> list[int | None]:
        """A deck for as many calls as can have one, the earlier first."""
        return best_assignment([self.takers[call] for call in calls], dict.fromkeys(range(len(self.decks)), 1))

    def _is_possible(self, calls: Sequence[_Call]) -> bool:
        return None not in self._decks_for(calls) and self.can_place([call.zone for call in calls if call.unplaced])

    def _crowds(self, branch: _Branch) -> list[set[Space]]:
        """For each aircraft with no berth, the zones where one more would save it, if need be by others making way."""
        onward: dict[Space | None, set[Space]] = {}
        given = self.assign(branch.calls)
        for zones, zone in zip(self.choices, given, strict=True):
            onward.setdefault(zone, set()).update(zones)
        crowds = [set(zones) for zones, zone in zip(self.choices, given, strict=True) if zone is None]
        for crowd in crowds:
            fresh = crowd
            while fresh := {further for zone in fresh for further in onward.get(zone, ())} - crowd:
                crowd |= fresh
        return crowds

    def _lost_if_shared(self, branch: _Branch) -> int:
        """A lower bound: each deck that is not called yet may split its berths between zones."""
        self.work += len(self.choices)
        reach: list[set[int]] = [set() for _ in self.choices]
        for call in self.takers.keys() - branch.barred:
            for number in self.visitors[call.zone]:
                reach[number].update(self.takers[call])
        called = [self.takers[call] for call in branch.calls for _ in range(call.berths)]
        claims = [[*zones, *decks] for zones, decks in zip(self.choices, reach, strict=True)]
        room: dict[Any, int] = dict(enumerate(deck.berths for deck in self.decks))
        room.update(self._room_with(branch.calls))
        return best_assignment([*called, *claims], room).count(None)

    def _lost_at_prices(self, branch: _Branch, fewest: int, steps: int) -> int:
        """A Lagrangian lower bound: an aircraft may take any number of berths, and is worth its price in each.

        Any prices give a bound. Each subgradient step cheapens the aircraft that are taken more than once.
        """
        room, bound = self._room_with(branch.calls), 0
        open_calls = [call for call in self.takers if call not in branch.barred]
        for _ in range(steps):
            self.work += len(self.choices)
            price = self.prices.__getitem__
            queues = {zone: sorted(numbers, key=price, reverse=True) for zone, numbers in self.visitors.items()}
            loads = [
                (queues[call.zone][first : first + call.berths], call)
                for call in open_calls
                for first in range(room[call.zone], len(queues[call.zone]), call.berths)[: len(self.takers[call])]
            ]
            loads.sort(key=lambda load: -sum(map(price, load[0])))
            decks = self._decks_for([*branch.calls, *(call for _, call in loads)])[len(branch.calls) :]
            taken = Counter(number for zone, queue in queues.items() for number in queue[: room[zone]])
            taken.update(n for (load, _), deck in zip(loads, decks, strict=True) if deck is not None for n in load)
            slack = [1 - taken[number] for number in range(len(self.choices))]
            lost = sum(map(mul, self.prices, slack))
            bound = max(bound, -(-lost // _UNIT))
            slack = [0 if p == (_UNIT if s > 0 else 0) else s for p, s in zip(self.prices, slack, strict=True)]
            if bound >= fewest or not any(slack):
                break
            step = (fewest * _UNIT - lost) // sum(map(mul, slack, slack))
            self.prices = [min(_UNIT, max(0, p + step * s)) for p, s in zip(self.prices, slack, strict=True)]
        return bound

    def _branches(self, branch: _Branch, crowds: list[set[Space]]) -> Iterator[_Branch]:
        """Take the aircraft that the fewest calls could help. Either one of those calls is made, or none is."""
        wanting = Counter(zone for crowd in crowds for zone in crowd)
        helpful = [call for call in self.takers if call not in branch.barred and wanting[call.zone]]
        helpful.sort(key=lambda call: (call.unplaced, max(0, call.berths - wanting[call.zone])))
        helps = [calls for crowd in crowds if (calls := [call for call in helpful if call.zone in crowd])]
        calls = min(helps, key=len, default=[])
        for tried, call in enumerate(calls):
            yield _Branch((*branch.calls, call), branch.barred.union(calls[:tried]))
        if calls:
            yield _Branch(branch.calls, branch.barred.union(calls))

    def answer(self, calls: Sequence[_Call]) -> list[_Call | None]:
        """What each deck does. A carrier stays at home unless its voyage saves an aircraft."""
        at_home = [sorted(self.takers[call], key=lambda n: self.decks[n].home is not call.zone) for call in calls]
        answered = dict(zip(best_assignment(at_home, dict.fromkeys(range(len(self.decks)), 1)), calls, strict=True))
        homes = [_Call(deck.home, deck.berths, False) if deck.home else None for deck in self.decks]
        plan = [answered.get(number, home) for number, home in enumerate(homes)]
        lost = self.assign(calls).count(None)
        for number, home in enumerate(homes):
            trial = [*plan[:number], home, *plan[number + 1 :]]
            if plan[number] != home and self.assign([call for call in trial if call]).count(None) <= lost:
                plan = trial
        return plan


def best_berthing(
    choices: Sequence[Sequence[Space]],
    room: Mapping[Space, int],
    decks: Sequence[Deck],
    can_place: Callable[[Sequence[Space]], bool],
) -> Berthing:
    """Save the most aircraft. Each has `choices` of zones, and `room` is the berths that stay where they are.

    `can_place` says whether decks that are not placed yet could appear in these zones, all at once.
    """
    search = _Search(choices, room, decks, can_place)
    calls, floor = search.run()
    plan = search.answer(calls)
    given = search.assign([call for call in plan if call])
    return Berthing(given, [call.zone if call else None for call in plan], given.count(None) - floor)
