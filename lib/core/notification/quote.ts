import { splitHidden } from "../hidden-characters";
import { stringifyJson, type JsonObject } from "../json";
import { maskJson, maskText } from "../mask";
import { secretsIn, valueMasker } from "../mask/known-values";
import { clip } from "../text";

/** Escaped for Slack, a text can grow fivefold, and a block holds 3,000 characters. */
const LONGEST = 500;
/** Text is masked before it is cut, so that no half of a secret shows. This much of it is enough for that. */
const READ = 20_000;

/** Makes other people's text fit to leave Signalbox, and remembers whether any of it was left out. */
export class Quoter {
  shortened = false;
  private readonly maskKnown: (text: string) => string;

  /** A secret among the call's arguments is also masked where an error repeats it. */
  constructor(args: JsonObject = {}) {
    this.maskKnown = valueMasker(secretsIn(args, maskJson(args)));
  }

  text(text: string, length = LONGEST): string {
    const shown = this.clean(clip(text, READ));
    // A report's own sentences end so where they have cut a long error.
    if (shown.length > length || shown.endsWith("…")) this.shortened = true;
    return clip(shown, length);
  }

  line(text: string): string {
    return this.text(clip(text, READ).replaceAll(/[\n\r\t]+/g, " "), 120);
  }

  /** Whole or not at all: the harmless start of a command must not stand for its end. */
  args(args: JsonObject): string {
    const shown = this.clean(clip(stringifyJson(maskJson(args)), READ));
    if (shown.length <= LONGEST) return shown;
    this.shortened = true;
    return "Too long to show here";
  }

  private clean(text: string): string {
    const masked = maskText(this.maskKnown(text));
    return splitHidden(masked.replaceAll("\r\n", "\n"))
      .map((piece) => ("text" in piece ? piece.text : `[${piece.code}]`.repeat(piece.times)))
      .join("");
  }
}
