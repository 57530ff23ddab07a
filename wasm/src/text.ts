// The engine's text is UTF-8 in which a lone surrogate takes three bytes.

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();
const LONE_SURROGATE = /([\ud800-\udfff])/u;
const SURROGATE_LEAD = 0xed;

export function decodeText(bytes: Uint8Array): string {
  let text = "";
  let done = 0;
  let at = bytes.indexOf(SURROGATE_LEAD);
  for (; at >= 0; at = bytes.indexOf(SURROGATE_LEAD, at + 1)) {
    const [, high = 0, low = 0] = bytes.subarray(at, at + 3);
    if (high < 0xa0) continue;
    text += decoder.decode(bytes.subarray(done, at));
    text += String.fromCharCode(0xd000 | ((high & 63) << 6) | (low & 63));
    done = at + 3;
  }
  return text + decoder.decode(done === 0 ? bytes : bytes.subarray(done));
}

/** `room` needs three bytes for each unit of `text`. Gives how many were written. */
export function encodeTextInto(text: string, room: Uint8Array): number {
  if (!LONE_SURROGATE.test(text)) return encoder.encodeInto(text, room).written;
  let size = 0;
  text.split(LONE_SURROGATE).forEach((piece, index) => {
    if (index % 2 === 0) {
      size += encoder.encodeInto(piece, room.subarray(size)).written;
    } else {
      const unit = piece.charCodeAt(0);
      room.set([SURROGATE_LEAD, 0x80 | ((unit >> 6) & 63), 0x80 | (unit & 63)], size);
      size += 3;
    }
  });
  return size;
}

export function encodeText(text: string): Uint8Array {
  const room = new Uint8Array(3 * text.length);
  return room.subarray(0, encodeTextInto(text, room));
}

/** Writes lone surrogates as escapes, so that the text can be sent as UTF-8. */
export function escapeSurrogates(text: string): string {
  return text.replace(/[\ud800-\udfff]/gu, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`);
}

/** `text.slice(start, end)`, less any half of a character at either end. */
export function sliceWhole(text: string, start: number, end = text.length): string {
  const splits = (at: number): boolean => (text.codePointAt(at - 1) ?? 0) > 0xffff;
  const piece = text.slice(splits(start) ? start + 1 : start, splits(end) ? end - 1 : end);
  // A slice would keep the whole of `text` alive.
  return ` ${piece}`.slice(1);
}
