import { use, useState } from "react";
import { MeContext } from "../api/me";

const PREFIX = "signalbox.draft.";
const KEPT_MS = 7 * 86_400_000;

/** Holds what the browser's storage has no room for, until the page is left. */
const unsaved = new Map<string, string>();
let swept = false;

/**
 * Text that outlives its box: another item, a reload, or a new sign-in in any tab. Each person has their own. With a
 * null key it is plain state.
 */
export function useDraft(key: string | null): [string, (text: string) => void] {
  const person = use(MeContext)?.actor.id;
  const name = key === null ? null : `${PREFIX}${person}.${key}`;
  const [draft, setDraft] = useState(() => ({ name, text: read(name) }));
  if (draft.name !== name) setDraft({ name, text: read(name) });
  function setText(text: string): void {
    if (name !== null) write(name, text);
    setDraft({ name, text });
  }
  return [draft.text, setText];
}

/** Erases the drafts of everyone who has used this browser, or those last changed before a time. */
export function forgetDrafts(before = Infinity): void {
  for (const name of Object.keys(localStorage)) {
    if (name.startsWith(PREFIX) && parseInt(localStorage.getItem(name) ?? "") < before) localStorage.removeItem(name);
  }
}

// A draft is stored as the time, a space and the text.
function read(name: string | null): string {
  if (name === null) return "";
  if (!swept) forgetDrafts(Date.now() - KEPT_MS);
  swept = true;
  return unsaved.get(name) ?? localStorage.getItem(name)?.replace(/^\d+ /, "") ?? "";
}

function write(name: string, text: string): void {
  unsaved.delete(name);
  if (text === "") return localStorage.removeItem(name);
  try {
    localStorage.setItem(name, `${Date.now()} ${text}`);
  } catch {
    unsaved.set(name, text);
  }
}
