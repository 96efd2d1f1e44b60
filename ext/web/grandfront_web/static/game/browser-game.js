// Releases up to 0.5 kept a game in the browser's storage. It is moved to the server's store.

import { call } from "../rpc.js";
import { keep, kept } from "../storage.js";
import { asParameters } from "./line-up.js";

export const browserSave = () => kept("save")?.save;

export function forgetBrowserGame() {
  for (const key of ["game", "save"]) keep(key, null);
}

/** The host's id for it, or null if there is none. If it cannot be opened, it stays where it is. */
export async function adoptBrowserGame() {
  const [save, lineUp] = [browserSave(), kept("game") ?? {}];
  if (!save) return null;
  const parameters = { save, free_undo: lineUp.freeUndo };
  const { id } = await call("open", parameters);
  forgetBrowserGame();
  // If a bot is no longer installed, people play all.
  await call("configure", { id, ...asParameters(lineUp) }).catch(() => {});
  return id;
}
