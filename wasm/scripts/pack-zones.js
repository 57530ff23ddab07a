// Packs the system's time zones into the file that src/zones.ts reads.
import { readFileSync } from "node:fs";
import { join } from "node:path";

const HEADER_BYTES = 44;

// A TZif file says everything twice, and the engine skips the first, 32-bit telling.
function withoutOldBlock(file) {
  const [utc, standard, leaps, times, periods, letters] = [0, 1, 2, 3, 4, 5].map((index) =>
    file.readUInt32BE(20 + 4 * index),
  );
  const end = HEADER_BYTES + 5 * times + 6 * periods + letters + 8 * leaps + standard + utc;
  const header = Buffer.from(file.subarray(0, HEADER_BYTES)).fill(0, 20);
  return Buffer.concat([header, file.subarray(end)]);
}

export function packZones(folder) {
  // "Z NAME ..." defines a zone, and "L TARGET NAME" gives one another name.
  const listing = readFileSync(join(folder, "tzdata.zi"), "utf8");
  const names = [...listing.matchAll(/^(?:Z|L \S+) (\S+)/gm)].map((match) => match[1]).sort();

  const places = new Map();
  const pieces = [];
  let size = 0;
  const index = names.map((name) => {
    const data = withoutOldBlock(readFileSync(join(folder, name)));
    const key = data.toString("latin1");
    if (!places.has(key)) {
      places.set(key, [size, (size += data.length)]);
      pieces.push(data);
    }
    return [name, places.get(key)];
  });
  return Buffer.concat([Buffer.from(`${JSON.stringify(index)}\n`), ...pieces]);
}
