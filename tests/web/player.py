"""Uses the board as a person does: by clicks on what the page shows."""

import json
from contextlib import contextmanager


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


class Player:
    def __init__(self, page):
        self.page = page

    def button(self, name, within="body"):
        return self.page.locator(within).locator(f"button:text-is({quoted(name)}):visible")

    def choose_rules(self, game, variants=()):
        self.page.locator("select[name=game]").select_option(game)
        for variant in variants:
            self.page.locator(f"input[value={quoted(variant)}]").check()
        self._await_rules()

    def set_option(self, name, value):
        self.page.locator("summary", has_text="Options").click()
        self.page.locator(f"select[name={quoted(name)}]").select_option(value)
        self._await_rules()

    def upload(self, label, path):
        with self.page.expect_file_chooser() as chooser:
            self.button(label).click()
        chooser.value.set_files(path)

    def _await_rules(self):
        self.page.locator(".rules-picker:not([aria-busy])").wait_for()

    def start(self, humans, seed=1, rounds=None):
        self._await_rules()
        seats = self.page.locator(".seating select")
        for at, (power, player) in enumerate(seats.evaluate_all("seats => seats.map(seat => [seat.name, seat.value])")):
            if player != (wanted := "Human" if humans == "all" or power in humans else "Bot: general"):
                seats.nth(at).select_option(wanted)
        self.page.locator("input[name=seed]").fill(str(seed))
        if rounds:
            self.page.locator("input[name=rounds]").fill(str(rounds))
        self.button("Start the game").click()
        self.await_board()

    def await_board(self):
        self.page.locator(".game[data-step] .marker[data-units]").first.wait_for(state="attached")

    @property
    def step(self):
        return int(self.page.locator(".game").get_attribute("data-step"))

    @contextmanager
    def changing_step(self):
        before = self.step
        yield
        self.page.locator(f'.game:not([data-step="{before}"])').wait_for()

    def await_decision(self, kind=None, power=None):
        """The kind of the next decision for a person."""
        wanted = f"[data-kind={quoted(kind)}]" * bool(kind) + f"[data-power={quoted(power)}]" * bool(power)
        return self.page.locator(f".decision{wanted}").get_attribute("data-kind")

    def answer(self, label):
        with self.changing_step():
            self.button(label, ".decision").click()

    def accept_default(self):
        with self.changing_step():
            self.page.locator(".answers button.primary:enabled, .answers button:has-text('Suggested')").first.click()

    def finish_double_click(self, button):
        """Only its second half, as when the first has answered the decision before."""
        button.hover()
        self.page.mouse.down(click_count=2)
        self.page.mouse.up(click_count=2)

    def type_action(self, text):
        self.page.get_by_label("Typed action").fill(text)
        self.page.get_by_label("Typed action").press("Enter")

    def add(self, unit, count=1):
        for _ in range(count):
            self.page.locator(f"button[aria-label={quoted('More ' + unit)}]").click()

    def marker(self, space):
        return self.page.locator(f".marker[data-space={quoted(space)}]")

    def marked(self, mark):
        """The spaces that the map picks out in some way, once there are any."""
        markers = self.page.locator(f".marker[data-mark={mark}]")
        markers.first.wait_for(state="attached")
        return set(markers.evaluate_all("markers => markers.map(marker => marker.dataset.space)"))

    def stacks(self, space):
        return self.marker(space).locator(".chip").evaluate_all("chips => chips.map(chip => chip.ariaLabel)")

    def _await_frame(self):
        """Markers take their places when the map is next painted."""
        self.page.evaluate("new Promise(requestAnimationFrame)")

    def point_at(self, space):
        """A marker stands inside its space, so the pointer goes to the middle of that."""
        self._await_frame()
        box = self.marker(space).bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def click_space(self, space):
        self.point_at(space)
        self.page.mouse.down()
        self.page.mouse.up()

    def click_ground(self, space):
        """Beside its stacks, since a click on one's own picks that up."""
        self._await_frame()
        self.marker(space).dispatch_event("click")

    def pick_up(self, space, *units):
        """Click whole stacks. A crowded space shows only totals until it is selected."""
        self._await_frame()
        if self.marker(space).get_attribute("data-units") == "totals":
            self.marker(space).locator(".total").first.click()
        for unit in units:
            self.marker(space).locator(f".chip[data-unit={quoted(unit)}]").first.click()

    def send(self, space):
        self.page.locator(f".marker[data-space={quoted(space)}][data-mark=target]").wait_for(state="attached")
        with self.changing_step():
            self.click_ground(space)

    def tab(self, name):
        self.button(name, ".tabs nav").click()
        return self.page.locator(".tabs .page")
