import { type IncomingHttpHeaders, request as httpRequest, type RequestOptions } from "node:http";
import { request as httpsRequest } from "node:https";

const ANSWER_TIMEOUT_MS = 60_000;

export interface HttpAnswer {
  status: number;
  statusText: string;
  headers: IncomingHttpHeaders;
  text: string;
}

/**
 * One request and its whole answer, through Node's global agent, which keeps connections. Not `fetch`, which takes over
 * twice the processor time, and every supervised call makes two requests.
 */
export function exchange(url: URL, options: RequestOptions, body?: string): Promise<HttpAnswer> {
  return new Promise((resolve, reject) => {
    const request = (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options, (response) => {
      const { statusCode: status = 0, statusMessage: statusText = "", headers } = response;
      let text = "";
      response.setEncoding("utf8").on("data", (chunk: string) => (text += chunk));
      response.on("end", () => resolve({ status, statusText, headers, text })).on("error", reject);
    });
    const timer = setTimeout(
      () => request.destroy(new Error(`no answer in ${ANSWER_TIMEOUT_MS / 1000} s`)),
      ANSWER_TIMEOUT_MS,
    );
    request.on("close", () => clearTimeout(timer)).on("error", reject);
    request.end(body);
  });
}
