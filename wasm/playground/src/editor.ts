import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python, pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { make } from "./dom.js";

export interface Mark extends Pick<Diagnostic, "severity" | "message"> {
  line: number;
}

export class Editor {
  readonly #view: EditorView;

  constructor(parent: HTMLElement, code: string, onEdit: (code: string) => void) {
    const extensions = [
      lintGutter(),
      lineNumbers(),
      history(),
      python(),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      syntaxHighlighting(classHighlighter),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ "aria-label": "Python script" }),
      EditorView.updateListener.of(({ docChanged }) => {
        if (docChanged) onEdit(this.code);
      }),
    ];
    this.#view = new EditorView({ parent, doc: code, extensions });
  }

  get code(): string {
    return this.#view.state.doc.toString();
  }

  /** Undo brings the old text back. */
  set code(insert: string) {
    if (insert === this.code) return;
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
    this.mark([]);
  }

  mark(marks: Mark[]): void {
    const { state } = this.#view;
    const diagnostics = marks
      .filter(({ line }) => line >= 1 && line <= state.doc.lines)
      .map(({ line, severity, message }) => {
        const { from, to, text } = state.doc.line(line);
        return { from: from + Math.max(text.search(/\S/), 0), to, severity, message };
      });
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }
}

/** One element for each line of `code`, coloured as in the editor. */
export function highlighted(code: string): HTMLElement[] {
  const lines = [make("div", "line")];
  highlightCode(
    code,
    pythonLanguage.parser.parse(code),
    classHighlighter,
    (text, classes) => lines.at(-1)?.append(make("span", classes, text)),
    () => lines.push(make("div", "line")),
  );
  return lines;
}
