// The card of a paused session.

import { Approve, type Decision, Deny } from "cloche";
import { button, make } from "./dom.js";
import type { Outcome } from "./messages.js";
import { size } from "./units.js";

function download(snapshot: Uint8Array<ArrayBuffer>): void {
  const link = make("a", "");
  link.href = URL.createObjectURL(new Blob([snapshot]));
  link.download = "paused.cloche";
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 60_000);
}

export function approvalCard(
  { pending, snapshot }: Outcome,
  decide: (id: string, decision: Decision) => void,
): HTMLElement[] {
  if (snapshot === undefined) return [];
  const choice = (className: string, label: string, id: string, decision: Decision): Node =>
    button(className, label, () => {
      decide(id, decision);
    });
  const rows = pending.map(({ id, label }) =>
    make(
      "div",
      "request",
      make("code", "", label),
      choice("primary", "Approve", id, Approve()),
      choice("", "Deny", id, Deny("a person said no")),
    ),
  );
  const save = button("link", `Download the session (${size(snapshot.length)})`, () => {
    download(snapshot);
  });
  return [make("b", "", "Waiting for you"), ...rows, save];
}
