// All that the page shows is made here from elements and text nodes. Nothing is parsed as markup.

export function find<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export function button(className: string, label: string, action: () => void): HTMLButtonElement {
  const element = make("button", className, label);
  element.type = "button";
  element.onclick = action;
  return element;
}
