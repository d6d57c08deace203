export type Piece = { text: string } | { code: string; times: number };

// Controls, direction marks, odd spaces, lone surrogates and all that Unicode draws as nothing. Ordinary white space
// is left alone, and so is the one joiner or selector that an emoji needs.
const HIDDEN =
  /(?![ \n\t])(?!(?<=\p{Extended_Pictographic})\ufe0f)(?!(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d\p{Extended_Pictographic})([\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])\1*/gu;

/** Splits text into what can be seen and the characters that hide or reorder it. */
export function splitHidden(text: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: run, 1: character = "", index } of text.matchAll(HIDDEN)) {
    if (index > from) pieces.push({ text: text.slice(from, index) });
    const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
    pieces.push({ code: `U+${hex}`, times: run.length / character.length });
    from = index + run.length;
  }
  if (from < text.length) pieces.push({ text: text.slice(from) });
  return pieces;
}
