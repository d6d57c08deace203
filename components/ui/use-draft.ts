import { useState } from "react";

const drafts = new Map<string, string>();

/** Text that outlives its box, so that looking at another item does not lose half a sentence. */
export function useDraft(key: string): [string, (text: string) => void] {
  const [edit, setEdit] = useState({ key, text: drafts.get(key) ?? "" });
  function setText(text: string): void {
    drafts.set(key, text);
    setEdit({ key, text });
  }
  return [edit.key === key ? edit.text : (drafts.get(key) ?? ""), setText];
}
