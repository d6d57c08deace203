import type { Finding } from "./finding";
import { fieldNamed, findingAt, findingIn, proseOf, type Layer } from "./layers";
import { anyOf, HTTP_ERROR, modeOfError, withoutHeading } from "./messages";
import type { Request } from "./request";
import { pageOf, type Page } from "./visible-text";

const LOGIN_TITLE =
  /^(?:please )?(?:(?:log|sign)[ -]?(?:in|on)|登录|ログイン|anmelden|connexion|iniciar sesión)(?:$|[.!]| (?:to|required|with|[-|–·:]) )/i;
const BLOCKED_TITLE =
  /^(?:access denied|just a moment|attention required|(?:robot|security) check|captcha|are you a (?:robot|human)|before you continue|(?:request|access) blocked)(?:$|[.!?…]| (?:to|[-|–·]) )/i;
const ERROR_TITLE = new RegExp(
  `^(?:(?:error |http )?[45]\\d\\d(?:$|[ :-]{1,3}(?:error|\\(|${HTTP_ERROR.source}))|(?:${HTTP_ERROR.source}|(?:server |application )?error|(?:under|down for) maintenance)(?:$|[.!:]| [-|–·(]))`,
  "i",
);
const WALL = anyOf(
  /(?:verify|confirm|prove) (?:that )?you(?: are|'re) (?:a human|human|not a (?:ro)?bot)|checking your browser/,
  /(?:complete|solve) the (?:captcha|security check)|unusual traffic from|enter the characters you see/,
  /(?:log ?in|sign ?in|subscribe) to (?:continue|view|access|read|see)|you (?:must|need to) (?:be )?(?:log|sign)(?:ged|ed)? ?in/,
  /^please (?:log|sign) ?in|(?:login|authentication) (?:is )?required|your session has expired|you have been blocked/,
  /not available in your (?:country|region)|请先?登录后/,
);
const REFUSAL =
  /^(?:(?:i(?:'m| am) )?sorry|i apologi[sz]e|as an ai[^,]{0,30}),? (?:but )?i (?:can(?:'t|not)|(?:am|'m) (?:unable|not able)|do(?: not|n't) have access)|^i (?:can(?:'t|not)|am unable to) (?:help|assist|comply)/i;
const PLACEHOLDER_LINE = /^(?:loading|please wait|redirecting|加载中)(?: \w{1,12})?(?:\.{3}|…)?$/i;
const PLACEHOLDER =
  /^(?:lorem ipsum\b|(?:todo|tbd|placeholder|coming soon|under construction|not (?:yet )?implemented|undefined|object object|\{\{[\w. ]{1,40}\}\})[.!]?$)/i;
const NEEDS_SCRIPTS = /enable javascript|javascript (?:is (?:required|disabled|not available)|must be enabled)/i;
const SMALL_PRINT = /©|copyright|all rights reserved|privacy policy|terms of (?:use|service)|cookie|skip to /i;
const LOGIN_ADDRESS = /log-?in|sign-?in|\/sso\b/i;

/** Past these lengths of visible text, a page has content, whatever else it says. */
const LONGEST_WALL = 600;
const LONGEST_STUB = 250;
const LONGEST_FRAME = 100;

/** A login, an error page or an empty frame where content was asked for. */
export function wrongPage(layer: Layer, request: Request): Finding | undefined {
  const title = fieldNamed(layer, "title");
  if (request.url && request.looksUp && typeof title?.value === "string" && layer.facts.length === 0) {
    const isThin = layer.inner.every(({ value }) => typeof value !== "string" || pageOf(value) !== undefined);
    const verdict = isThin ? judgeTitle(title.value.slice(0, 200), request) : undefined;
    return verdict && findingIn(layer, title, verdict.mode, verdict.note);
  }
  const prose = layer.quoted && !request.url ? undefined : proseOf(layer, request);
  const page = prose ? pageOf(withoutHeading(prose)) : undefined;
  if (!page || (page.isHtml && isSourceFile(request))) return undefined;
  const verdict = judgePage(page, request);
  return verdict && findingAt(layer, verdict.mode, verdict.note, verdict.quote);
}

type Verdict = Pick<Finding, "mode" | "note"> & { quote: string };

function judgeTitle(title: string, request: Request): Verdict | undefined {
  if (BLOCKED_TITLE.test(title)) return { mode: "blocked_page", note: "The page refuses access", quote: title };
  if (LOGIN_TITLE.test(title) && wantsContent(request)) {
    return { mode: "blocked_page", note: "The page asks for a login", quote: title };
  }
  return ERROR_TITLE.test(title)
    ? { mode: modeOfError(title), note: "This is an error page", quote: title }
    : undefined;
}

function judgePage(page: Page, request: Request): Verdict | undefined {
  const { lines, titles } = page;
  const text = lines.join(" ");
  const isFromTheWeb = page.isHtml || request.url !== undefined;
  const headed = (isFromTheWeb ? titles : []).map((title) => judgeTitle(title, request)).find(Boolean);
  if (headed) return headed;
  if (text.length > LONGEST_WALL) return undefined;

  const password = page.passwordField;
  if (password && wantsContent(request))
    return { mode: "blocked_page", note: "The page asks for a password", quote: password };
  const wall = isFromTheWeb || text.length <= LONGEST_STUB ? WALL.exec(text)?.[0] : undefined;
  const refusal = (wantsContent(request) ? wall : undefined) ?? REFUSAL.exec(text)?.[0];
  if (refusal) return { mode: "blocked_page", note: "A refusal stands in place of the content", quote: refusal };
  if (PLACEHOLDER.test(text) && (request.looksUp || request.produces) && !/^todo$/i.test(text)) {
    return { mode: "stub", note: "The text is a placeholder", quote: text };
  }
  if (text.length > LONGEST_STUB) return undefined;

  const waiting = lines.find((line) => PLACEHOLDER_LINE.test(line) && (isFromTheWeb || /[.…]$/.test(line)));
  const unloaded = (waiting === lines.at(-1) || isFromTheWeb ? waiting : undefined) ?? NEEDS_SCRIPTS.exec(text)?.[0];
  if (unloaded) return { mode: "stub", note: "The page had not loaded", quote: unloaded };
  const content = lines.filter((line) => !SMALL_PRINT.test(line) && !(page.isHtml && line === titles[0])).join("");
  const isFrame = page.isHtml ? content === "" : page.links >= 2 && content.length < LONGEST_FRAME;
  if (!isFrame || !request.url || !wantsContent(request)) return undefined;
  return { mode: "stub", note: "The page has a frame but no content", quote: lines[0] ?? "" };
}

/** False for a call that went to a login page on purpose, or that sends or writes something that mentions one. */
function wantsContent({ url, words, looksUp }: Request): boolean {
  if (words.some((word) => /^(?:logout|signout|render|template|draft|compose)$/.test(word))) return false;
  return url === undefined ? looksUp || !words.includes("generate") : !LOGIN_ADDRESS.test(url.slice(0, 2000));
}

/** The source of a login page is not a login page. */
function isSourceFile({ url, texts }: Request): boolean {
  return url === undefined && [...texts].some((text) => /\.(?:html?|php|erb|ejs|hbs|j2)$/i.test(text.slice(-8)));
}
