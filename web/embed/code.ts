/** Reads a job script out of a page's markup. */

/** What highlighters and themes put among the code. */
const DECORATION = "button, iframe, style, .linenos, .lineno, .md-annotation";
const PROMPT = /^(\S*[@:]\S*|\[[^\]]*\])? ?\$( |$)/;

/** The code in `element`, without the indentation and the blank lines that belong to the page's source. */
export function codeIn(element: Element): string {
  const block = [...element.querySelectorAll("pre")].find((pre) => !pre.closest(".linenos"));
  const lines = textOf(block ?? element)
    .replace(/^\s*\n|\s+$/g, "")
    .split("\n");
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/[^ \t]/));
  const margin = indents.reduce((least, indent) => Math.min(least, indent), Number.POSITIVE_INFINITY);
  return indents.length ? `${lines.map((line) => line.slice(margin)).join("\n")}\n` : "";
}

/** The job script in a code block, which may be an excerpt, or a terminal session that prints one. */
export function jobScriptIn(block: Element): string | undefined {
  const lines = codeIn(block).trimEnd().split("\n");
  const directive = lines.findIndex((line) => /^\s*#SBATCH\s/.test(line));
  if (directive < 0) return undefined;
  const first = lines.findLastIndex((line, index) => index < directive && PROMPT.test(line)) + 1;
  const end = lines.findIndex((line, index) => index > directive && PROMPT.test(line));
  const script = lines.slice(first, end < 0 ? undefined : end);
  const hasInterpreter = script.some((line) => line.trimStart().startsWith("#!"));
  return `${hasInterpreter ? "" : "#!/bin/bash\n"}${script.join("\n")}\n`;
}

function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches(DECORATION)) return "";
  return node.matches("br") ? "\n" : [...node.childNodes].map(textOf).join("");
}
