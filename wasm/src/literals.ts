// Numbers and text as Python's repr() writes them.

const ESCAPES = new Map([
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
  ["\\", "\\\\"],
]);

export function floatRepr(number: number): string {
  if (Number.isNaN(number)) return "nan";
  if (number < 0 || Object.is(number, -0)) return `-${floatRepr(-number)}`;
  if (number === Infinity) return "inf";
  if (number >= 1e16 || (number < 1e-4 && number !== 0)) {
    return number.toExponential().replace(/(e[+-])(\d)$/, "$10$2");
  }
  return Number.isInteger(number) ? `${number}.0` : String(number);
}

function escape(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  const [letter, width] = code < 0x100 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
  return ESCAPES.get(character) ?? `\\${letter}${code.toString(16).padStart(width, "0")}`;
}

function quoted(body: string): string {
  return body.includes("'") && !body.includes('"')
    ? `"${body}"`
    : `'${body.replaceAll("'", "\\'")}'`;
}

/** Escapes backslashes and all that is not printable. */
export function escapeText(text: string): string {
  return text.replace(/[^ -[\]-~]/gu, (each) =>
    /[\\\p{C}\p{Z}]/u.test(each) ? escape(each) : each,
  );
}

export function strRepr(text: string): string {
  return quoted(escapeText(text));
}

export function bytesRepr(bytes: Uint8Array): string {
  const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return `b${quoted(text.replace(/[^ -[\]-~]/g, escape))}`;
}
