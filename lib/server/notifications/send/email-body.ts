import { html } from "hono/html";
import { SHORTENED, standingOf, type Message } from "../../../core/notification/message";

const FOOTER = "The link only opens Signalbox. Nothing is decided until you act there.";
const FONT = "-apple-system,BlinkMacSystemFont,'Segoe UI',Roboto,Helvetica,Arial,sans-serif";
const ACCENTS = { CRITICAL: "#b82525", HIGH: "#8a5200", MEDIUM: "#5d606b", LOW: "#5d606b" };

export function emailText(message: Message): string {
  const { headline, title, facts, shortened, url } = message;
  return [
    `${headline}\n${title}\n${standingOf(message)}`,
    // Indented, so that a line of someone else's text cannot pass for one of ours.
    ...facts.map(({ label, text }) => `${label}:\n${text.replaceAll(/^/gm, "  ")}`),
    ...(shortened ? [SHORTENED] : []),
    `Open in Signalbox: ${url}\n${FOOTER}\n`,
  ].join("\n\n");
}

/** The `html` tag escapes every value. Styles are inline, since many mail programs drop the rest. */
export function emailHtml(message: Message): string {
  const { headline, title, facts, shortened, url, about } = message;
  const accent = ACCENTS[about?.urgency ?? "LOW"];
  // prettier-ignore
  return String(html`<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${headline}</title></head>
<body style="margin:0;padding:24px 12px;background:#f7f7f8;color:#1a1b20;font:15px/22px ${FONT}">
<table role="presentation" align="center" style="width:100%;max-width:560px;table-layout:fixed;border-spacing:0">
<tr><td style="padding:0 4px 12px;font-weight:600;color:#444ac0">Signalbox</td></tr>
<tr><td style="padding:24px;background:#ffffff;border:1px solid #e4e4e9;border-radius:12px;overflow-wrap:anywhere">
<p style="margin:0;font-size:13px;font-weight:600;color:${accent}">${standingOf(message)}</p>
<h1 style="margin:6px 0 2px;font-size:20px;line-height:28px">${headline}</h1>
<p style="margin:0 0 16px;padding-bottom:16px;border-bottom:1px solid #e4e4e9;font-size:16px"><bdi>${title}</bdi></p>
${facts.map(({ label, text }) => html`<p style="margin:0;font-size:13px;color:#5d606b">${label}</p>
<p dir="auto" style="margin:0 0 12px;text-align:left;white-space:pre-wrap">${text}</p>`)}
${shortened && html`<p style="margin:16px 0;padding:10px 12px;background:#fdf4e1;color:#8a5200;border-radius:8px">${SHORTENED}</p>`}
<p style="margin:20px 0 0"><a href="${url}" style="display:inline-block;padding:10px 16px;background:#4b51c9;color:#ffffff;border-radius:8px;font-weight:600;text-decoration:none">Open in Signalbox</a></p>
</td></tr>
<tr><td style="padding:12px 4px;font-size:13px;color:#5d606b">${FOOTER}</td></tr>
</table>
</body>
</html>`);
}
