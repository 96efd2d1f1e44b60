// Starts the page, and switches between the start screen and the game.

import { el, fill } from "./dom.js";
import { GameScreen } from "./game/game-screen.js";
import { Session } from "./game/session.js";
import { geometryFor } from "./geometry.js";
import { call } from "./rpc.js";
import { StartScreen } from "./start/start-screen.js";

let game = null;

function showGame() {
  fill(document.body, game.element);
}

async function play(session) {
  const geometry = geometryFor(session.ruleset.description);
  game?.session.close();
  game = new GameScreen(session, geometry, () => showStart().catch(showFailure));
  showGame();
  await session.refresh();
}

/** `lost` is why the browser's last game could not be opened, if it could not. */
async function showStart(lost) {
  game?.playback.stop();
  const onback = () => {
    showGame();
    game.playback.resume();
  };
  const screen = new StartScreen(await call("describe"), game?.session, { onstart: play, onback, lost });
  fill(document.body, screen.element);
}

function showFailure(failure) {
  fill(
    document.body,
    el("main.start-screen", null, el("h1", null, "Grandfront"), el("p.error", null, failure.message)),
  );
  if (failure.code === undefined) throw failure; // a fault of the page, not a reply
}

document.addEventListener("keydown", (event) => game?.element.isConnected && game.key(event));
window.addEventListener("beforeunload", (event) => {
  const keeper = game?.session.keeper;
  if (keeper && !keeper.isStored && !keeper.record.isOnDisk) event.preventDefault();
});
await Session.resume()
  .then((session) => (session ? play(session) : showStart()), showStart)
  .catch(showFailure);
