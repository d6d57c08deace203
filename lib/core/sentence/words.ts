/** The words of a name or a sentence, in lower case: `sendEmail`, `send_email` and "Send email" give the same. */
export function wordsOf(text: string): string[] {
  const parted = text.normalize("NFC").replaceAll(/(?<=\p{Ll})(?=\p{Lu})/gu, " ");
  return parted.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

export function saysTheSame(text: string, other: string): boolean {
  return wordsOf(text).join() === wordsOf(other).join();
}
