// Reads a file that the player has chosen, in any encoding that the command line takes.

const ENCODINGS = new Map([
  ["255,254", "utf-16le"],
  ["254,255", "utf-16be"],
]);

export async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    return new TextDecoder(ENCODINGS.get(bytes.subarray(0, 2).join()) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`The file ${file.name} is not text in UTF-8 or UTF-16.`);
  }
}
