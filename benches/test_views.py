"""What a frontend asks for at each decision."""

import json
from contextlib import closing

import grandfront

from .listing import listing
from .peers import ReleasedListing
from .timing import Work

RULES = grandfront.load("1942")


def test_view_to_json(race):
    view = RULES.new_game(1).view("UK")
    shown = view.to_json()
    assert race(view.to_json, "`json.dumps` of it", Work.calling(lambda: json.dumps(shown)), at_most=1) == shown


def test_listing_moves(race, tmp_path):
    with closing(ReleasedListing(tmp_path)) as release:
        theirs = Work(lambda repeats: release.ask("listing", repeats)[0])
        assert race(Work(lambda repeats: listing(RULES, repeats)[0]), "the release", theirs, at_most=0.333) > 0
