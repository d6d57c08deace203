import type { Problem } from "@/lib/contract/common";
import type { ImportAnswer, ImportLine } from "@/lib/contract/imports";
import { RequestError } from "../api/request";

export interface Progress {
  stage: "upload" | "read";
  /** From 0 to 1, within the stage. */
  done: number;
  runs: number;
}

const CUT_SHORT = "The connection was lost. The runs read so far are kept, and sending the file again adds the others.";

/** Uses XMLHttpRequest, because `fetch` does not report how much of a body it has sent. */
export function uploadTrace(file: File, onProgress: (progress: Progress) => void): Promise<ImportAnswer> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const lastLine = (): ImportLine | undefined => {
      const text = request.responseText;
      const end = text.lastIndexOf("\n");
      if (request.status !== 201 || end === -1) return undefined;
      return JSON.parse(text.slice(text.lastIndexOf("\n", end - 1) + 1, end)) as ImportLine;
    };
    request.upload.onprogress = ({ loaded, total }) => onProgress({ stage: "upload", done: loaded / total, runs: 0 });
    request.onprogress = () => {
      const line = lastLine();
      if (!line || !("progress" in line)) return;
      onProgress({ stage: "read", done: line.progress.bytes_read / line.progress.bytes, runs: line.progress.runs });
    };
    request.onloadend = () => {
      const line = lastLine();
      if (line && "result" in line) resolve(line.result);
      else reject(new RequestError(request.status, line && "problem" in line ? line.problem : whyRefused(request)));
    };
    request.open("POST", "/api/v1/imports?progress=true");
    request.send(file);
  });
}

function whyRefused(request: XMLHttpRequest): string {
  if (request.status < 400) return CUT_SHORT;
  const isProblem = request.getResponseHeader("content-type") === "application/problem+json";
  return isProblem ? (JSON.parse(request.responseText) as Problem).detail : `Signalbox answered ${request.status}.`;
}
