// One bar for each tool call, on a shared axis, so that concurrent calls overlap.

import { make } from "./dom.js";
import type { Span } from "./messages.js";
import { duration } from "./units.js";

const MOST_ROWS = 100;

export class Timeline {
  readonly #element: HTMLElement;
  readonly #spans = new Map<string, Span>();
  #hasMore = false;

  constructor(element: HTMLElement) {
    this.#element = element;
  }

  clear(): void {
    this.#spans.clear();
    this.#hasMore = false;
    this.#element.replaceChildren();
  }

  update(spans: Span[], now: number): void {
    for (const span of spans) {
      if (this.#spans.has(span.id) || this.#spans.size < MOST_ROWS) this.#spans.set(span.id, span);
      else this.#hasMore = true;
    }
    const all = [...this.#spans.values()];
    const origin = Math.min(...all.map((span) => span.start));
    const length = Math.max(1, ...all.map((span) => (span.end ?? now) - origin));
    this.#element.replaceChildren(...all.map((span) => row(span, now, origin, length)));
    if (this.#hasMore) this.#element.append(make("li", "more", "Later calls are not shown."));
  }
}

function row(
  { label, state, start, end }: Span,
  now: number,
  origin: number,
  length: number,
): HTMLElement {
  const taken = (end ?? now) - start;
  const bar = make("span", `bar ${state}`);
  bar.style.left = `min(${(100 * (start - origin)) / length}%, 100% - 4px)`;
  bar.style.width = `${(100 * taken) / length}%`;
  const note = state === "returned" || state === "running" ? duration(taken) : state;
  const element = make("li", "", make("code", "", label), make("span", "track", bar), note);
  element.title = label;
  return element;
}
