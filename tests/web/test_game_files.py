"""A game file in the browser."""

from editions import DATA

SAMPLE = DATA / "format-1" / "game.toml"


def test_the_picker_opens_one_and_its_game_is_played(player):
    player.upload("Open a game file…", SAMPLE)
    player.page.get_by_text("Two powers face each other across a strait.").wait_for()
    player.start(["South"])
    player.page.get_by_text("Militia").first.wait_for()


def test_its_outlines_are_the_map(page, site):
    page.goto(site)
    script = """async (toml) => {
        const [{ call }, { geometryFor }] = await Promise.all([import("./rpc.js"), import("./geometry.js")]);
        const description = await call("describe", { game: { toml }, layout: true });
        const { width, height, automatic, spaces } = geometryFor(description);
        const [x, y] = spaces.get("Moor").anchor;
        return [automatic, spaces.size, Math.round(900 * x / width), Math.round(600 * y / height)];
    }"""
    # The Moor is the rectangle from 300,200 to 600,400. A space with no outline gets a patch.
    text = SAMPLE.read_text(encoding="utf-8").replace("spaces.Sudmark.rings", "# ")
    automatic, count, x, y = page.evaluate(script, text)
    assert (automatic, count, y) == (False, 6, 300) and 400 <= x <= 500
