"""What a seat may do."""

import pytest

ATTACK = ["done", "move 3 inf from Russia to West Russia", "done"]
PLOTS = """
def plot(state, power, order):
    state["plot", power] = 1
    state.emit("plot", "The plot is laid.", secret_of=power, power=power)

def strike(state, power, order):
    state["plot", power] = 0

def spy(state, power, order):
    state.emit("report", "Germany has no plot.", secret_of=power, power="Germany")

def configure(rules):
    rules.declare_slot("plot", per=["power"], secret=True)
    for deed in (plot, strike, spy):
        rules.verbs("purchase").add(deed.__name__, Verb(deed.__name__, "A test.", deed))

RULES = [Rule("plots", "Secrets without dice.", configure)]
"""


def test_a_seat_acts_only_for_its_powers(call):
    host = call.start()
    axis, soviets = call("seat", id=host, powers=["axis"]), call.seat(host, "ussr")
    assert axis["powers"] == ["Germany", "Japan"]
    waiting = call("decision", id=axis["id"])
    assert (waiting["power"], waiting["kind"], waiting["answers"], waiting["default"]) == ("USSR", "purchase", [], None)
    for method, params in [("push", {"action": "done"}), ("allows", {"action": "done"}), ("bot", {})]:
        assert call.error(method, id=axis["id"], **params)["code"] == -32002
    assert call("decision", id=soviets) == call("decision", id=host)
    assert call.push(soviets, "buy 8 inf")["step"] == 1


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("save", {}),
        ("digest", {}),
        ("seat", {"powers": ["USSR"]}),
        ("add_dice", {"dice": [1]}),
        ("view", {"power": "Germany"}),
        ("view", {"power": "Germany", "at": 0}),
    ],
)
def test_what_only_the_host_may_do(call, method, params):
    assert call.error(method, id=call.seat(call.start(), "USSR"), **params)["code"] == -32002


def test_a_seat_looks_through_the_power_that_must_answer(call):
    host = call.start()
    seats = [call.seat(host, "UK", "USSR"), call.seat(host, "Japan", "Germany"), call.seat(host), host]
    assert [call("view", id=seat)["power"] for seat in seats] == ["USSR", "Japan", None, None]


def test_a_seat_undoes_its_own_moves_but_not_dice(call):
    host = call.start()
    soviets, germans = call.seat(host, "USSR"), call.seat(host, "Germany")
    call.push(soviets, *ATTACK[:2])
    assert "not this seat's" in call.error("undo", id=germans)["message"]
    assert [call("undo", id=soviets)["text"] for _ in range(2)] == [
        "move 3 infantry from Russia to West Russia",
        "done",
    ]
    call.push(soviets, *ATTACK)
    rolled = call.digest(host)
    assert call.error("undo", id=soviets) == {
        "code": -32002,
        "message": "dice have been rolled, so the action cannot be undone",
    }
    assert call.digest(host) == rolled
    assert call("undo", id=host)["step"] == 2


@pytest.mark.parametrize("options", [{}, {"low_luck": True}])
def test_saving_does_not_unsettle_dice(call, options):
    host = call.start(options=options)
    call.push(host, *ATTACK)
    opened = call("open", save=call("save", id=host)["save"])["id"]
    assert "dice have been rolled" in call.error("undo", id=call.seat(opened, "USSR"))["message"]


def test_a_seat_cannot_undo_past_another_powers_action(call):
    host = call.start()
    soviets = call.seat(host, "USSR")
    assert call.push(soviets, "done", "done", "done")["waiting_for"] == "Germany"
    call.push(host, "done")
    assert call.error("undo", id=soviets)["code"] == -32002


def test_free_undo_takes_back_dice_and_what_others_did_since(call):
    host = call.start(free_undo=True)
    soviets, british = call.seat(host, "USSR"), call.seat(host, "UK")
    call.push(soviets, *ATTACK)
    assert call("undo", id=soviets)["step"] == 2
    call("undo", id=soviets)
    call.push(soviets, "done")
    before = call.digest(host)
    call.push(soviets, "done")
    call.push(host, "buy 1 tank", "done")
    assert "no action to undo" in call.error("undo", id=british)["message"]
    assert (call("undo", id=soviets)["power"], call.digest(host)) == ("USSR", before)


@pytest.mark.parametrize(("actions", "settled"), [(["plot"], False), (["plot", "strike"], True), (["spy"], True)])
def test_a_seat_cannot_undo_once_a_secret_is_shown(call, variant, actions, settled):
    soviets = call.seat(call.start(variants=[variant("plots", PLOTS)]), "USSR")
    call.push(soviets, *actions)
    if settled:
        assert "a secret has been shown" in call.error("undo", id=soviets)["message"]
    else:
        assert call("undo", id=soviets)["step"] == 0


def test_only_friends_hear_of_a_secret(call, variant):
    host = call.start(variants=[variant("plots", PLOTS)])
    assert (call("describe", id=host)["secrets"], call("describe", game="1942")["secrets"]) == (True, False)
    assert call.push(host, "plot")["events"][0]["audience"] == ["USSR", "UK", "USA"]
    for seat, knows in [(call.seat(host, "UK"), True), (call.seat(host, "Axis"), False), (call.seat(host), False)]:
        assert bool(call("events", id=seat, since=1)["steps"][0]["events"]) is knows
        assert ("plot" in call("view", id=seat)["state"]) is knows
