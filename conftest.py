"""Marks the slow tests of the core and of the plugins. `make test` leaves them out, and `make test-all` runs them."""

from fnmatch import fnmatchcase

import pytest

# Patterns of test ids, in which * stands for anything.
SLOW = (
    # A browser, a C compiler or an install
    "tests/web/test_board_*",
    "tests/web/test_calculator.py*",
    "tests/web/test_game_files.py*",
    "tests/c/*",
    "tests/authoring/test_check.py*",
    "tests/authoring/test_examples.py*",
    "tests/authoring/test_new_variant.py*",
    # Long games, or many
    "*whole_games.py*",
    "tests/test_recorded_games.py*",
    "tests/bots/test_each_rule_dropped.py*",
    "*::test_the_marshal_solves_it*",
    "tests/lab/test_compare.py*",
    "tests/lab/test_rank.py*",
    "tests/lab/test_reports.py*",
    "tests/lab/test_scores.py*",
    "*::test_*random_play*",
    "*::test_bots_play*",
    "*::test_*_plays_alone*",
    "*::test_*_through_a_game*",
    "*::test_*_are_those_of_play*",
    "*::test_played_sampled_and_exact_*",
    "*::test_*_odds_agree_with_play*",
    "*::test_*_in_random_battles*",
    "*::test_*_every_installed_ruleset*",
    # Other processes, and charts
    "tests/lab/test_workers.py*",
    "tests/cli/test_odds_plot.py*",
    "tests/test_docs.py::test_commands*",
    "tests/test_docs.py::test_the_example_plugin_*",
    "*::test_*_in_other_processes*",
    "*::test_killed_*",
    "tests/lab/test_bench.py*",
    "tests/web/test_sharing.py*",
    "tests/learning/test_environment.py::test_they_pass_*",
    "tests/pictures/test_layout.py*",
    "tests/pictures/test_maps.py*",
    # Damaged input in bulk
    "tests/fuzz/*",
    "*::test_a_spoilt_program_*",
    "*::test_bad_data_in_a_rule_that_is_off*",
)


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if any(fnmatchcase(item.nodeid, pattern) for pattern in SLOW):
            item.add_marker("slow")
