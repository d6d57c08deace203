import { stringifyJson } from "../../../core/json";
import { SHORTENED, standingOf, type Message } from "../../../core/notification/message";
import type { Outcome, Sending } from "./outcome";
import { postJson } from "./post-json";

/** Only Signalbox's own words and its link are markup. Others' text stands in `plain_text`, and so pings nobody. */
export function sendToSlack(url: string, message: Message, sending: Sending): Promise<Outcome> {
  const { headline, title, facts, shortened } = message;
  const body = {
    text: escape(`${headline}: ${title}`),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: "header", text: plain(headline) },
      { type: "section", text: plain(title) },
      ...facts.map(({ label, text }) => ({ type: "context", elements: [markup(`*${label}*`), plain(text)] })),
      ...(shortened ? [{ type: "section", text: markup(`_${SHORTENED}_`) }] : []),
      { type: "section", text: markup(`*<${escape(message.url)}|Open in Signalbox>*`) },
      { type: "context", elements: [plain(standingOf(message))] },
    ],
  };
  return postJson(url, stringifyJson(body), {}, sending);
}

function plain(text: string): object {
  // Slack refuses a whole message for one empty text.
  return { type: "plain_text", text: escape(text.trim()) || "-", emoji: false };
}

function markup(text: string): object {
  return { type: "mrkdwn", text, verbatim: true };
}

function escape(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
