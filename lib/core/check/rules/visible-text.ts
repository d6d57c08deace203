/** What a reader would see of a short page. */
export interface Page {
  isHtml: boolean;
  lines: string[];
  /** Its title and first heading, or its first line. */
  titles: string[];
  links: number;
  passwordField?: string;
}

/** A page that shows more than this has content, and is not read to its end. */
const LONGEST_VISIBLE = 1500;
const LONGEST_MARKDOWN = 6000;

export function isHtml(text: string): boolean {
  return /^(?:<\?xml[^>]{0,100}>\s{0,10})?<(?:!doctype html|html|head|body|title|form|h1)[\s>]/i.test(text);
}

/** The page in this HTML, Markdown or plain text, or undefined if it is a long one. */
export function pageOf(text: string): Page | undefined {
  return isHtml(text) ? fromHtml(text) : fromMarkdown(text);
}

function fromHtml(html: string): Page | undefined {
  const page: Page = { isHtml: true, lines: [], titles: [], links: 0 };
  let visible = 0;
  let tag = "";
  for (let at = 0; at < html.length;) {
    const open = indexOrEnd(html, "<", at);
    const line = html.slice(at, open).trim();
    if (line !== "") {
      visible += line.length;
      if (visible > LONGEST_VISIBLE) return undefined;
      page.lines.push(line);
      if (/^<(?:title|h1)[\s>]/i.test(tag) && page.titles.length < 2) page.titles.push(line);
    }
    at = indexOrEnd(html, ">", open) + 1;
    tag = html.slice(open, Math.min(at, open + 300));
    const hidden = /^<(script|style|svg)[\s>]/i.exec(tag)?.[1];
    if (hidden) at = indexOrEnd(html, `</${hidden}`, at);
    else if (/^<input\s/i.test(tag)) page.passwordField ??= /type=["']?password["']?/i.exec(tag)?.[0];
  }
  return page;
}

function indexOrEnd(text: string, wanted: string, from: number): number {
  const index = text.indexOf(wanted, from);
  return index === -1 ? text.length : index;
}

function fromMarkdown(markdown: string): Page | undefined {
  if (markdown.length > LONGEST_MARKDOWN) return undefined;
  const [first = "", ...afterLinks] = markdown.split("](");
  const text = first + afterLinks.map((piece) => `]${piece.slice(piece.indexOf(")") + 1)}`).join("");
  if (text.length > LONGEST_VISIBLE) return undefined;
  const marked = text.replace(/!\[[^[\]]{0,200}\]|[[\]]/g, "").split("\n");
  const lines = marked.map((line) => line.replace(/^#{1,6} /, "").trim()).filter(Boolean);
  return { isHtml: false, lines, titles: lines.slice(0, 1), links: afterLinks.length };
}
