function rounded(amount: number): string {
  return String(Number(amount.toPrecision(3)));
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${rounded(milliseconds)} ms` : `${rounded(milliseconds / 1000)} s`;
}

export function size(bytes: number): string {
  return bytes < 2 ** 20 ? `${rounded(bytes / 2 ** 10)} kB` : `${rounded(bytes / 2 ** 20)} MB`;
}
