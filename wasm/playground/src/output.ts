// What a script prints, and how it ends.

import { make } from "./dom.js";
import type { Print } from "./messages.js";

// Laying out more text than this would make the page stutter.
const MOST_CHARACTERS = 40_000;
const MOST_PIECES = 500;

export class Output {
  readonly #element: HTMLElement;
  #prints: Print[] = [];
  #isCut = false;

  constructor(element: HTMLElement) {
    this.#element = element;
  }

  clear(): void {
    this.#prints = [];
    this.#isCut = false;
    this.#element.replaceChildren();
  }

  print(prints: Print[]): void {
    if (prints.length === 0) return;
    const all = [...this.#prints, ...prints];
    let room = MOST_CHARACTERS;
    this.#prints = [];
    for (const { stream, text } of all.reverse()) {
      if (this.#prints.length === MOST_PIECES) room = 0;
      if (room > 0) this.#prints.unshift({ stream, text: text.slice(-room) });
      room -= text.length;
      if (room < 0) break;
    }
    this.#isCut ||= room < 0;
    this.#show([]);
  }

  end(className: string, title: string, text: string): void {
    const shown = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
    this.#show([make("div", `ending ${className}`, make("b", "", title), make("div", "", shown))]);
  }

  #show(ending: HTMLElement[]): void {
    this.#element.replaceChildren(
      ...(this.#isCut ? [make("div", "more", "Earlier output is not shown.")] : []),
      ...this.#prints.map(({ stream, text }) => make("span", stream, text)),
      ...ending,
    );
    this.#element.scrollTop = this.#element.scrollHeight;
  }
}
