// A battle in the calculator's address: JSON, compressed by zlib, in URL-safe Base64, after the #.

const FORMAT = 1;
const MOST_CHARACTERS = 1_000_000; // browsers drop a much longer address

const through = (content, stream) => new Response(new Blob([content]).stream().pipeThrough(stream));

/** The part from the #, or null if the files of the rules are too large for one. */
export async function addressOf(battle) {
  const json = JSON.stringify({ format: FORMAT, ...battle });
  const bytes = new Uint8Array(await through(json, new CompressionStream("deflate")).arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (text.length > MOST_CHARACTERS) return null;
  return `#battle=${text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** What the page's address holds, or null if nothing. It throws if that cannot be read. */
export async function battleInAddress() {
  const text = new URLSearchParams(location.hash.slice(1)).get("battle");
  if (text === null) return null;
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
  const { format, ...battle } = await through(bytes, new DecompressionStream("deflate")).json();
  if (format !== FORMAT) throw new Error(`unknown format ${format}`);
  return battle;
}
