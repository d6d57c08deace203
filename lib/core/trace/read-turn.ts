import { isJsonObject, type Json } from "../json";
import { readChatMessage } from "./chat-message";
import { readLangChainMessage } from "./langchain-message";
import { readResponsesItem } from "./responses-item";
import type { Turn } from "./turn";

/** A message or item of any known form, or undefined if the value is none. */
export function readTurn(value: Json | undefined): Turn | undefined {
  if (!isJsonObject(value)) return undefined;
  return readLangChainMessage(value) ?? readChatMessage(value) ?? readResponsesItem(value);
}
