import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyField, historyKeymap, isolateHistory } from "@codemirror/commands";
import { diagnosticCount, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Annotation, type ChangeSpec, EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  tooltips,
} from "@codemirror/view";
import { type Assistant, type Finding, jobScriptLanguage, toDiagnostic } from "./language";

export interface EditorOptions extends Assistant {
  readonly label: string;
  readonly text: string;
  /** Called when the user changes the text, and not after `setText`. */
  changed(text: string): void;
}

/** In milliseconds. */
const MARKING_PAUSE = 150;

const fromPage = Annotation.define<boolean>();

/** What each editor left behind, by label, so that Undo still works after a visit to another view. */
const closed = new Map<string, { doc: string }>();
const KEPT = { history: historyField };

/** A CodeMirror editor for a job script. */
export class Editor {
  private readonly view: EditorView;
  private readonly label: string;
  private marking = 0;

  constructor(parent: Element, options: EditorOptions) {
    const extensions = [
      // A carriage return stays in the text, and in sight, because sbatch refuses a script that has one.
      EditorState.lineSeparator.of("\n"),
      highlightSpecialChars({ addSpecialChars: /[\r\u00a0\u202f]/ }),
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      history(),
      tooltips({ position: "fixed" }),
      // Tab is otherwise left alone, so that it moves on to the next control.
      keymap.of([{ key: "Tab", run: acceptCompletion }, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      jobScriptLanguage(options),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({
        "aria-label": options.label,
        "aria-description": "F1 explains what is at the cursor.",
        tabindex: "0",
      }),
      // A dropped file replaces the script, which is the page's job.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((each) => each.annotation(fromPage))) {
          options.changed(state.doc.toString());
        }
      }),
    ];
    const previous = closed.get(options.label);
    const state =
      previous?.doc === options.text
        ? EditorState.fromJSON(previous, { extensions }, KEPT)
        : EditorState.create({ doc: options.text, extensions });
    this.view = new EditorView({ parent, state });
    this.label = options.label;
  }

  /** Replaces only what differs, so that the cursor stays and Undo brings the old text back. */
  setText(text: string): void {
    const current = this.view.state.doc.toString();
    if (current === text) return;
    const annotations = [fromPage.of(true), isolateHistory.of("full")];
    this.view.dispatch({ changes: difference(current, text), annotations });
  }

  /**
   * They are marked once typing pauses, so that the line is not redrawn under the cursor between two keys.
   * Findings about any text but the present one are late, and are dropped.
   */
  setFindings(text: string, json: string): void {
    clearTimeout(this.marking);
    this.marking = window.setTimeout(() => {
      const findings: Finding[] = JSON.parse(json);
      if (!findings.length && !diagnosticCount(this.view.state)) return;
      // The browser tells of a new selection a moment late, and until then an update would put the old one back.
      document.dispatchEvent(new Event("selectionchange"));
      if (text !== this.view.state.doc.toString()) return;
      const diagnostics = findings.map((finding) => toDiagnostic(finding, text));
      this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
    }, MARKING_PAUSE);
  }

  select(from: number, to: number): void {
    const end = this.view.state.doc.length;
    const selection = { anchor: Math.min(from, end), head: Math.min(to, end) };
    this.view.dispatch({ selection, scrollIntoView: true });
    this.view.focus();
  }

  destroy(): void {
    clearTimeout(this.marking);
    closed.set(this.label, this.view.state.toJSON(KEPT));
    this.view.destroy();
  }
}

function difference(before: string, after: string): ChangeSpec {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let kept = 0;
  while (kept < shorter - start && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { from: start, to: before.length - kept, insert: after.slice(start, after.length - kept) };
}
