import pytest

import grandfront

COMBAT_VALUES = ("land", "air", "naval", "anti_sub", "bombing")


@pytest.fixture(scope="session")
def original():
    return grandfront.load("flames")


@pytest.fixture(scope="session")
def advanced():
    return grandfront.load("flames-advanced")


@pytest.fixture(scope="session", params=["original", "advanced"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def stats_of():
    """Some stats of a power's unit type, with its techs. Combat values are in points."""

    def read(view, power, unit, *names):
        state = view.state
        stats = state.stats(state.world.power(power), state.world.unit_type(unit))
        values = [getattr(stats, name) / 10 if name in COMBAT_VALUES else getattr(stats, name) for name in names]
        return values[0] if len(values) == 1 else tuple(values)

    return read


@pytest.fixture(scope="session")
def refused():
    """Assert that an action is refused and changes nothing, and that the refusal has each of these words."""

    def check(scene, action, *words):
        message = str(scene.refuses(action))
        assert all(word in message for word in words), message

    return check
