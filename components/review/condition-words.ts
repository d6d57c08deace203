const VALUE = String.raw`-?\d+(?:\.\d+)?|true|false|"(?:[^"\\]|\\.)*"`;
const TERM = new RegExp(
  String.raw`(?:(\w+) (<=|==) (${VALUE})|args\.all\(name, name in \[((?:"\w+"(?:, )?)*)\]\))(?: && (?!$)|$)`,
  "gy",
);

/** Plain limits, as the form writes them, in words. Null for any other condition, which only its CEL says exactly. */
export function conditionInWords(condition: string): string | null {
  const terms = [...condition.matchAll(TERM)];
  if (terms.length === 0 || terms.map(([text]) => text).join("") !== condition) return null;
  const parts = terms.map(([, name, test, value, names]) => {
    if (names === undefined) return `${name} is ${test === "<=" ? "at most " : ""}${value}`;
    return names === "" ? "there are no arguments" : `there is no argument but ${names.replaceAll('"', "")}`;
  });
  return parts.join("; ");
}
