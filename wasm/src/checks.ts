// Checks of what callers pass, for those whose code no compiler has seen.

const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally
  for from global if import in is lambda nonlocal not or pass raise return try while with yield`.split(
    /\s+/,
  ),
);

export function isName(text: string): boolean {
  const isWord =
    /^[A-Za-z_]\w*$/.test(text) || new RegExp("^[\\p{XIDS}_]\\p{XIDC}*$", "u").test(text);
  return isWord && !KEYWORDS.has(text) && text === text.normalize("NFKC");
}

export function checkType(what: string, value: unknown, type: string): void {
  const found = value === null ? "null" : typeof value;
  if (found !== type) throw new TypeError(`${what} must be of type ${type}, not ${found}`);
}

export function checkName(what: string, name: string): void {
  checkType(`the name of ${what}`, name, "string");
  if (!isName(name)) throw new TypeError(`${JSON.stringify(name)} cannot be the name of ${what}`);
}

export function checkKeys(what: string, given: object, known: readonly string[]): void {
  checkType(`the ${what}s`, given, "object");
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  throw new TypeError(`there is no ${what} "${unknown}": the ${what}s are ${known.join(", ")}`);
}

export function checkList(what: string, value: unknown): void {
  if (!Array.isArray(value)) throw new TypeError(`${what} must be an array`);
}
