import { isJsonObject, type Json } from "./json";
import { isReference, readReference } from "./plan/references";

export const MASK = "[masked]";

const SECRET_ENDING =
  /(?:password|passwd|passphrase|passcode|secret|token|credential|authorization|cookie|connectionstring|cardnumber|(?:api|access|secret|private|signing|encryption|subscription|account|auth|master)key)$|(?:password|secret|credential|cookie|apikey)s$|^(?:pass|pwd|pin|otp|cvv|cvc|jwt|auth|sig)$/;
const CURSOR_ENDING = /(?:page|next|continuation|pagination|cursor|sync|idempotency)token$/;

/** Whether a field of this name holds a secret: `api_key`, `X-Auth-Token`, `dbPassword`, but not `next_page_token`. */
export function isSecretName(name: string): boolean {
  const letters = name
    .slice(-100)
    .toLowerCase()
    .replaceAll(/[^a-z]/g, "");
  return SECRET_ENDING.test(letters) && !CURSOR_ENDING.test(letters);
}

/** Which names hold a secret, and how a text is masked given those. */
export interface Masking {
  isSecret: (name: string) => boolean;
  inText: (text: string, isSecret: Masking["isSecret"]) => string;
}
const BUILT_IN: Masking = { isSecret: isSecretName, inText: maskNamed };

/** The value with its secrets masked: all under a secret's name, and what `maskText` finds in any text. */
export function maskJson(value: Json, secret = false, masking = BUILT_IN): Json {
  const { isSecret, inText } = masking;
  if (value === null || typeof value === "boolean" || value === "") return value;
  if (Array.isArray(value)) {
    return value.map((item) => (isSecretPair(item, masking) ? [item[0], MASK] : maskJson(item, secret, masking)));
  }
  if (!isJsonObject(value)) return secret ? MASK : typeof value === "string" ? inText(value, isSecret) : value;
  // A reference says where a secret comes from, and a `type` what kind it is. Neither gives it away.
  const hides = secret && !(isReference(value) && readReference(value).from.length > 0);
  const isNamedValue = namesSecret(value.name, masking) || namesSecret(value.key, masking);
  const entries = Object.entries(value).map(([key, item]) => {
    const isHidden = isSecret(key) || (hides && key !== "type") || (isNamedValue && key === "value");
    return [inText(key, isSecret), maskJson(item, isHidden, masking)] as const;
  });
  return Object.fromEntries(entries);
}

export function holdsMask(value: unknown): boolean {
  if (typeof value === "string") return value.includes(MASK);
  return (Array.isArray(value) || isJsonObject(value)) && Object.entries(value).flat().some(holdsMask);
}

/** Headers often come as a list of pairs. */
function isSecretPair(item: Json, masking: Masking): item is [string, Json] {
  return Array.isArray(item) && item.length === 2 && namesSecret(item[0], masking);
}

function namesSecret(value: Json | undefined, { isSecret }: Masking): boolean {
  return typeof value === "string" && /^[\w-]{1,64}$/.test(value) && isSecret(value);
}

// Each pattern starts only at the head of a run of word characters, and reads that run once, so time is linear.
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[^]*?(?:-----END [A-Z ]{0,50}-----|$)/g;
const KNOWN_SHAPE =
  /(?<![\w-])(?:(?:sb[ktl]_|sk-|[sr]k_live_|[sr]k_test_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AIza|ya29\.)[\w-]{16}[\w-]*|(?:hf|npm|gsk|whsec)_[A-Za-z\d+/]{24}[\w+/=]*|A[KS]IA[A-Z\d]{16}\b|eyJ[\w-]+\.[\w-]+\.[\w-]*)/g;
const BEARER = /\b(bearer )(?=[\w.~+/-]{16}|[\w.~+/-]{0,15}\d)[\w.~+/=-]+/gi;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]+@/g;
const WEBHOOK_PATH = /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]+/g;

/** The text with its secrets masked: keys of well-known shapes, passwords in URLs, and values after a secret's name. */
export function maskText(text: string): string {
  return maskNamed(text, isSecretName);
}

/** The same, for other names than the built-in ones. */
export function maskNamed(text: string, isSecret: Masking["isSecret"]): string {
  return maskNamedValues(
    text
      .replaceAll(PRIVATE_KEY, MASK)
      .replaceAll(KNOWN_SHAPE, MASK)
      .replaceAll(BEARER, `$1${MASK}`)
      .replaceAll(URL_PASSWORD, `$1${MASK}@`)
      .replaceAll(WEBHOOK_PATH, `$1${MASK}`),
    isSecret,
  );
}

const NAME =
  /(?<![\w-])(--)?((?:api |access |secret |private )?[\w-]{3,64})(?:\\?["']?[ \t]{0,4}[:=][ \t]{0,4}|( to | is )|( ))/gi;
/** What `NAME` cannot lead to a value without. Most texts have none of it, and need not be read word by word. */
const ASSIGNS = /[:=]|--| to | is /i;
const VALUE =
  /(\\")[^\n]*?(?=\\"|$)|(")[^\n]*?(?:(?<!\\)(?=")|$)|(')[^'\n]*|(?:(?:basic|bearer|token) )?(?:\[masked\]|[^\s"'&,;[\]{}<>][^\s"'&,;<>}]*)/imy;
const HEADER_LINE = /[^\s"'\\[{][^\n"']*/y;

function maskNamedValues(text: string, isSecret: Masking["isSecret"]): string {
  if (!ASSIGNS.test(text)) return text;
  let masked = "";
  let done = 0;
  for (const { 0: lead, 1: flag, 2: name = "", 3: verb, 4: space, index } of text.matchAll(NAME)) {
    if (index < done || (space && !flag) || !isSecret(name)) continue;
    const pattern = /cookie$/i.test(name) && !verb ? HEADER_LINE : VALUE;
    const start = index + lead.length;
    const [value = "", ...quotes] = matchAt(pattern, text, start) ?? matchAt(VALUE, text, start) ?? [];
    const quote = quotes.find(Boolean) ?? "";
    if (value === quote || /^(?:null|true|false)$/.test(value)) continue;
    // "The token is expired" holds no secret. "Set the token to abc" and "the token is a1b2" do.
    const isSet = /(?:set|change|update) (?:the )?$/i.test(text.slice(Math.max(0, index - 12), index));
    if (verb && !isSet && /^\p{L}+\W?$/u.test(value)) continue;
    masked += `${text.slice(done, start)}${quote}${MASK}`;
    done = start + value.length;
  }
  return masked + text.slice(done);
}

function matchAt(sticky: RegExp, text: string, index: number): RegExpExecArray | null {
  sticky.lastIndex = index;
  return sticky.exec(text);
}
