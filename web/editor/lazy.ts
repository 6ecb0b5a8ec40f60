import { rememberScript } from "../crash";
import { element } from "../elements";
import { editorModule, hasRest, loadRest } from "../load";
import type { Editor, EditorOptions } from "./editor";

/** A plain text area, which CodeMirror takes over from when it has arrived. */
export class LazyEditor {
  private editor?: Editor;
  private area?: HTMLTextAreaElement;
  /** A text area would drop its carriage returns. */
  private text: string;
  private findings?: [string, string];

  constructor(
    private readonly parent: Element,
    private readonly options: EditorOptions,
  ) {
    this.text = options.text;
    if (hasRest()) {
      this.upgrade();
      return;
    }
    const area = element("textarea", { ariaLabel: options.label, value: this.text, spellcheck: false });
    area.oninput = () => this.changed(area.value);
    parent.append(area);
    this.area = area;
    // The first estimate is drawn before anything more is fetched.
    setTimeout(async () => (await loadRest()) && this.area && this.upgrade());
  }

  setText(text: string): void {
    this.text = text;
    this.editor?.setText(text);
    if (this.area && this.area.value !== text) this.area.value = text;
  }

  setFindings(text: string, json: string): void {
    this.findings = [text, json];
    this.editor?.setFindings(text, json);
  }

  select(from: number, to: number): void {
    this.editor?.select(from, to);
    this.area?.setSelectionRange(from, to);
    this.area?.focus();
  }

  destroy(): void {
    this.editor?.destroy();
    this.area?.remove();
    this.area = undefined;
  }

  private changed(text: string): void {
    this.text = text;
    if (this.options.label === "Job script") rememberScript(undefined, text);
    this.options.changed(text);
  }

  private upgrade(): void {
    if (!editorModule) return;
    const { area, options } = this;
    const selection = area === document.activeElement && ([area.selectionStart, area.selectionEnd] as const);
    this.destroy();
    this.editor = new editorModule.Editor(this.parent, {
      label: options.label,
      text: this.text,
      changed: (text) => this.changed(text),
      tokens: (text) => options.tokens(text),
      completions: (text, position) => options.completions(text, position),
      hover: (text, position) => options.hover(text, position),
    });
    if (this.findings) this.editor.setFindings(...this.findings);
    if (selection) this.editor.select(...selection);
  }
}
