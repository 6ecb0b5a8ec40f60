/**
 * Colours the shell's syntax with CodeMirror's tokenizer. Its `StreamLanguage` would read every line below the
 * cursor again at each key, so this remembers each line's colours by its text.
 */
import { StringStream } from "@codemirror/language";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { EditorState, type Extension, RangeSetBuilder } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";

/** The tokenizer's state: the quotes, expansions and here-documents that are open. */
type Open = readonly unknown[];

interface Coloured {
  marks: { from: number; to: number; mark: Decoration }[];
  openAfter: Open;
}

/** A quote that opens further above the lines in sight goes unseen, and so does the rest of a longer line. */
const LINES_ABOVE = 500;
const LONGEST_LINE = 10_000;

const STYLES = {
  comment: ["comment", "meta"],
  keyword: ["keyword", "atom"],
  string: ["string", "string.special", "quote"],
  variable: ["def"],
  option: ["attribute"],
};
const MARKS = new Map(
  Object.entries(STYLES).flatMap(([name, styles]) => {
    const mark = Decoration.mark({ class: `token-${name}` });
    return styles.map((style) => [style, mark] as const);
  }),
);

class Colours {
  decorations: DecorationSet;
  /** The lines of the last drawing that began with nothing open. */
  private known = new Map<string, Coloured>();

  constructor(view: EditorView) {
    this.decorations = this.draw(view);
  }

  update({ view, docChanged, viewportChanged }: ViewUpdate): void {
    if (docChanged || viewportChanged) this.decorations = this.draw(view);
  }

  private draw({ state: { doc }, viewport }: EditorView): DecorationSet {
    const [builder, seen] = [new RangeSetBuilder<Decoration>(), new Map<string, Coloured>()];
    const first = doc.line(Math.max(doc.lineAt(viewport.from).number - LINES_ABOVE, 1));
    let start = first.from;
    let open: Open = [];
    for (const text of doc.iterLines(first.number, doc.lineAt(viewport.to).number + 1)) {
      const line: Coloured = (open.length ? undefined : this.known.get(text)) ?? colour(text, open);
      if (!open.length) seen.set(text, line);
      if (start + text.length >= viewport.from) {
        for (const { from, to, mark } of line.marks) builder.add(start + from, start + to, mark);
      }
      start += text.length + 1;
      open = line.openAfter;
    }
    this.known = seen;
    return builder.finish();
  }
}

export const shellColours: Extension = [
  ViewPlugin.fromClass(Colours, { decorations: (colours) => colours.decorations }),
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
];

function colour(text: string, open: Open): Coloured {
  const [stream, state] = [new StringStream(text.slice(0, LONGEST_LINE), 4, 2), { tokens: [...open] }];
  const marks: Coloured["marks"] = [];
  while (!stream.eol()) {
    stream.start = stream.pos;
    const [mark, last] = [MARKS.get(shell.token(stream, state) ?? ""), marks.at(-1)];
    if (!mark || stream.pos === stream.start) continue;
    if (last?.mark === mark && last.to === stream.start) last.to = stream.pos;
    else marks.push({ from: stream.start, to: stream.pos, mark });
  }
  return { marks, openAfter: state.tokens };
}
