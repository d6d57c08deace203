import { maxHeaderSize } from "node:http";
import type { Duplex } from "node:stream";
import { count } from "../../core/text";
import { problemOf } from "./responses";

const PROBLEMS: Record<string, Parameters<typeof problemOf>> = {
  HPE_HEADER_OVERFLOW: [
    431,
    "headers_too_large",
    `The address and the headers are over the limit of ${count(maxHeaderSize, "byte")}.`,
  ],
  ERR_HTTP_REQUEST_TIMEOUT: [408, "request_timeout", "The request took too long to arrive."],
};

/** What Node's parser refuses reaches no route, and Node's own answer has no body that says why. */
export function refuseUnreadable({ code = "" }: NodeJS.ErrnoException, socket: Duplex): void {
  if (socket.writable) {
    const problem = problemOf(...(PROBLEMS[code] ?? [400, "invalid_http", `The request is not valid HTTP (${code}).`]));
    const body = JSON.stringify(problem);
    const headers = `content-type: application/problem+json\r\ncontent-length: ${body.length}\r\nconnection: close`;
    socket.write(`HTTP/1.1 ${problem.status} ${problem.title}\r\n${headers}\r\n\r\n${body}`);
  }
  socket.destroy();
}
