/** Shows what Rust knows about a job script. Every position here counts UTF-16 code units. */
import {
  autocompletion,
  type Completion,
  type CompletionSource,
  closeCompletion,
  selectedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import type { Diagnostic } from "@codemirror/lint";
import { type EditorState, type Extension, Prec, type Transaction } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  Decoration,
  EditorView,
  hasHoverTooltips,
  hoverTooltip,
  keymap,
} from "@codemirror/view";
import { shellColours } from "./shell-colours";

interface Range {
  from: number;
  to: number;
}

interface Token {
  range: Range;
  kind: string;
}

interface Completions {
  range: Range;
  choices: { text: string; detail: string; help: string }[];
}

interface Hover {
  range: Range;
  title: string;
  help: string;
}

export interface Finding {
  range: Range;
  severity: "error" | "warning" | "note";
  message: string;
  help: string | null;
  fix: string | null;
  changes: { range: Range; insert: string }[];
}

/** Each method answers in JSON. */
export interface Assistant {
  tokens(text: string): string;
  completions(text: string, position: number): string;
  hover(text: string, position: number): string;
}

export function jobScriptLanguage(assistant: Assistant): Extension {
  return [
    shellColours,
    // The highest precedence nests these inside the shell's comment, so that their colours win.
    Prec.highest(EditorView.decorations.compute(["doc"], (state) => directiveMarks(assistant, state))),
    Prec.highest(keymap.of([{ key: "Enter", run: dropFinishedCompletion }])),
    autocompletion({ override: [completionSource(assistant)], icons: false }),
    hoverTooltip((view, position) => {
      const hover: Hover | null = JSON.parse(assistant.hover(view.state.doc.toString(), position));
      return (
        hover && {
          pos: hover.range.from,
          end: hover.range.to,
          create: () => ({ dom: note(hover.title, hover.help) }),
        }
      );
    }),
    keymap.of([
      { key: "F1", run: explainAtCursor },
      { key: "Escape", run: closeExplanation },
    ]),
  ];
}

/** A value that is already typed in full has nothing to complete, so Enter goes on to start a line. */
function dropFinishedCompletion(view: EditorView): boolean {
  const { state } = view;
  const [label, cursor] = [selectedCompletion(state)?.label, state.selection.main.head];
  if (label && state.sliceDoc(Math.max(cursor - label.length, 0), cursor) === label) closeCompletion(view);
  return false;
}

/** Shows what the pointer would there, and has it read out. */
function explainAtCursor(view: EditorView): boolean {
  const until = ({ docChanged, selection }: Transaction) => docChanged || selection !== undefined;
  activateHover(view, view.state.selection.main.head, -1, { until });
  const notes = [...view.dom.querySelectorAll(".cm-tooltip-hover .editor-note")];
  const parts = notes.flatMap((note) => [...note.childNodes]);
  const words = parts.map((part) => part.textContent).join(" ") || "There is nothing to explain here.";
  view.dispatch({ effects: EditorView.announce.of(words) });
  return true;
}

function closeExplanation(view: EditorView): boolean {
  const isOpen = hasHoverTooltips(view.state);
  if (isOpen) view.dispatch({ effects: closeHoverTooltips });
  return isOpen;
}

/** `text` is the script that the finding is about. Its fix is safe only while that is unchanged. */
export function toDiagnostic(
  { range, severity, message, help, fix, changes }: Finding,
  text: string,
): Diagnostic {
  const apply = (view: EditorView): void => {
    if (view.state.doc.toString() !== text) return;
    view.dispatch({ changes: changes.map(({ range, insert }) => ({ ...range, insert })) });
    view.focus();
  };
  return {
    ...range,
    message,
    severity: severity === "note" ? "info" : severity,
    renderMessage: () => note(message, help ?? ""),
    actions: fix ? [{ name: fix, apply }] : [],
  };
}

function directiveMarks(assistant: Assistant, state: EditorState) {
  const tokens: Token[] = JSON.parse(assistant.tokens(state.doc.toString()));
  const marks = tokens.map(({ range, kind }) =>
    Decoration.mark({ class: `token-${kind}` }).range(range.from, range.to),
  );
  return Decoration.set(marks, true);
}

function completionSource(assistant: Assistant): CompletionSource {
  return ({ state, pos }) => {
    const found: Completions | null = JSON.parse(assistant.completions(state.doc.toString(), pos));
    if (!found) return null;
    const options = found.choices.map(
      ({ text, detail, help }): Completion => ({
        label: text,
        detail,
        info: help || undefined,
        apply: (view, _completion, from) => {
          const changes = {
            from,
            to: Math.max(found.range.to, view.state.selection.main.head),
            insert: text,
          };
          view.dispatch({ changes, selection: { anchor: from + text.length }, userEvent: "input.complete" });
          // An option that takes a value goes straight on to offer its values.
          if (text.endsWith("=")) startCompletion(view);
        },
      }),
    );
    return { from: found.range.from, options };
  };
}

function note(title: string, help: string): HTMLElement {
  const element = document.createElement("div");
  element.className = "editor-note";
  element.appendChild(document.createElement("strong")).append(...prose(title));
  element.append(...prose(help));
  return element;
}

/** `text`, with what is between backticks set as code. */
function prose(text: string): (Node | string)[] {
  const code = (textContent: string) => Object.assign(document.createElement("code"), { textContent });
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? code(part) : part));
}
