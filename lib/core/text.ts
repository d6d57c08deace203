/** Cuts text to at most `length` UTF-16 units, marks the cut, and never splits a surrogate pair. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Made once: `toLocaleString` makes one at every call, which a browser is slow at. */
const NUMBERS = new Intl.NumberFormat("en");

export function count(amount: number, noun: string): string {
  return `${NUMBERS.format(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** "a", "a and b", "a, b, c and 4 more". */
export function listOf(items: readonly string[], most = 5): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** Text as it stands inside a JSON string. PostgreSQL stores any text in this form, and can search JSON text for it. */
export function searchable(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** JSON text as one line. JSON allows these characters in a string, but some readers take them for a line's end. */
export function jsonLine(json: string): string {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${json.replaceAll(/[\u0085\u2028\u2029]/g, escape)}\n`;
}
