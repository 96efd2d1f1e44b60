import subprocess
import sys

import pytest

import grandfront
from grandfront.testing import check_random_play

MARKED = """
    import pytest, grandfront
    from grandfront.testing import Scene
    RULES = grandfront.load("revised")
    mark = pytest.mark.rule

    @mark("blitz")
    def test_sound(): assert "Archangel" in Scene(RULES, "Germany", "combat-move", {}).game.reach("Norway", "tank")
    @mark("blitz")
    def test_blind(): assert RULES.odds("1 tank", "1 tank").draw > 0
    @mark("blitz")
    def test_enabled(): assert RULES.new_game(0) and RULES.enabled("blitz") and RULES.units["tank"]["blitz"]
    @mark("jet-fighters")
    def test_unknown_name(): assert RULES.odds("1 tank", "1 fighter", defend_tech="jets").defender_wins > 0.4
    @mark("no-such-rule")
    def test_misspelt(): assert RULES.new_game(0)
    def test_unmarked(): assert RULES
"""


def test_rules_off_accepts_only_a_failed_assertion_about_play(write):
    path = write("test_marked.py", MARKED)

    def run(*flags):
        command = [sys.executable, "-m", "pytest", "-rA", "-p", "no:cacheprovider", *flags, path.name]
        lines = subprocess.run(
            command, cwd=path.parent, capture_output=True, text=True, check=False
        ).stdout.splitlines()
        return {
            line.split("::test_")[1].split("[")[0]: line[:6] for line in lines if line.startswith(("PASSED", "FAILED"))
        }

    assert list(run().values()) == ["PASSED"] * 6
    assert run("--rules-off") == {"sound": "PASSED"} | dict.fromkeys(
        ["blind", "enabled", "unknown_name", "misspelt"], "FAILED"
    )


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("state['cash', state.power, state.world.resources[0]] += 1", "changed with no event"),
        ("state.delete_unit(state.units()[0])", "changed with no event"),
        ("state.units_of(state.world.powers, domain='sea')[0].space = state.power.capital", "ship on land"),
        ("memory.append(1); state['value', state.power.capital] = len(memory)", "another result|plays on differently"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_random_play_finds_a_faulty_rule(variant, fault, message):
    source = f"memory = []\ndef fault(state): {fault}\n"
    source += "RULES = [Rule('r', '', lambda rules: rules.on('turn-ends').add('f', fault))]"
    with pytest.raises(AssertionError, match=f"seed 0.*({message})"):
        check_random_play(grandfront.load("1942", [variant("faulty", source)]), games=1, max_rounds=3)
