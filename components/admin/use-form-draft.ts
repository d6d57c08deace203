import { parseJson, stringifyJson } from "@/lib/core/json";
import { useDraft } from "../ui/use-draft";

/** A form's values, kept through a reload or a new sign-in. Setting null goes back to `initial`. Keep no secret here. */
export function useFormDraft<Values>(key: string, initial: Values): [Values, (values: Values | null) => void] {
  const [text, setText] = useDraft(`admin.${key}`);
  return [
    text === "" ? initial : parseJson<Values>(text),
    (values) => setText(values === null ? "" : stringifyJson(values)),
  ];
}
