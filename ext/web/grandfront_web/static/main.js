// Starts the page, and switches between the start screen and the game.

import { fill } from "./dom.js";
import { adoptBrowserGame } from "./game/browser-game.js";
import { GameScreen } from "./game/game-screen.js";
import { Session } from "./game/session.js";
import { geometryFor } from "./geometry.js";
import { readAddress, showInAddress } from "./links.js";
import { askSite, call } from "./rpc.js";
import { failureScreen, keyScreen } from "./start/gate.js";
import { StartScreen } from "./start/start-screen.js";

let game = null;
let site = null;

function showGame() {
  if (game.session.host) showInAddress(game.session.host);
  fill(document.body, game.element);
}

/** `id` is the host's or a seat's. */
async function play(id) {
  const session = await Session.open(id);
  const geometry = geometryFor(session.ruleset.description);
  game?.close();
  game = new GameScreen(session, geometry, site, () => showStart().catch(showFailure));
  showGame();
  await game.start();
  return game;
}

/** `trouble` has the failure that kept a `linked` game from being opened, or the one that the browser had `kept`. */
async function showStart(trouble) {
  game?.playback.stop();
  const onback = () => {
    showGame();
    game.playback.resume();
  };
  const ondelete = (id) => {
    if (id !== game?.session.host) return;
    game.close();
    game = null;
  };
  const [installed, { games }] = await Promise.all([call("describe"), call("games")]);
  const screen = new StartScreen(installed, games, game?.session, { onstart: play, onback, ondelete, trouble });
  showInAddress(null);
  fill(document.body, screen.element);
}

function showFailure(failure) {
  fill(document.body, failureScreen(failure));
  if (failure.code === undefined) throw failure; // a fault of the page, not a reply
}

async function enter() {
  const linked = readAddress();
  site = await askSite();
  if (!site.host) {
    if (location.hash.startsWith("#seat=")) return play(linked);
    return fill(
      document.body,
      keyScreen(() => enter().catch(showFailure)),
    );
  }
  const trouble = {};
  const id = linked ?? (await adoptBrowserGame().catch((failure) => void (trouble.kept = failure)));
  if (!id) return showStart(trouble);
  return play(id).catch((failure) =>
    failure.code === undefined ? showFailure(failure) : showStart({ linked: failure }),
  );
}

document.addEventListener("keydown", (event) => game?.element.isConnected && game.key(event));
window.addEventListener("hashchange", () => location.reload());
await enter().catch(showFailure);
