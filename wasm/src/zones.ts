import { decodeText } from "./text.js";

/** Reads what scripts/pack-zones.js writes: a line of JSON with each zone's place, then the data. */
export class Zones {
  readonly #read: () => Uint8Array;
  #contents: { places: Map<string, [number, number]>; data: Uint8Array } | undefined;

  constructor(read: () => Uint8Array) {
    this.#read = read;
  }

  /** The zone's TZif data, which is empty for an unknown name. */
  find(name: string): Uint8Array {
    if (!this.#contents) {
      const file = this.#read();
      const end = file.indexOf("\n".charCodeAt(0));
      const index = JSON.parse(decodeText(file.subarray(0, end))) as [string, [number, number]][];
      this.#contents = { places: new Map(index), data: file.subarray(end + 1) };
    }
    return this.#contents.data.subarray(...(this.#contents.places.get(name) ?? [0, 0]));
  }
}
