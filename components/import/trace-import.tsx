import clsx from "clsx";
import { CircleAlert, FileUp } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { count } from "@/lib/core/text";
import { useAction } from "../api/queries";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";
import { CutLine, Line, Text } from "../values/text";
import { ImportResult } from "./import-result";
import { uploadTrace, type Progress } from "./upload-trace";
import { useFileDrop } from "./use-file-drop";

const START: Progress = { stage: "upload", done: 0, runs: 0 };

/** The drop zone, and what came of the last file. It is `roomy` on a page with no runs. */
export function TraceImport({ roomy }: { roomy: boolean }): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [progress, setProgress] = useState(START);
  const [refusal, setRefusal] = useState<string | null>(null);
  const upload = useAction((file: File) => uploadTrace(file, setProgress));
  const name = upload.variables?.name ?? "";

  function start([file, ...others]: File[]): void {
    if (!file) return;
    if (upload.isPending || others.length > 0) return setRefusal("Import one file at a time.");
    setRefusal(null);
    setProgress(START);
    upload.mutate(file);
  }
  const over = useFileDrop(start);

  return (
    <section
      aria-label="Import"
      className={clsx("w-full space-y-3 px-4", roomy ? "mx-auto max-w-xl pt-8" : "border-b py-3")}
    >
      <div
        className={clsx(
          "flex items-center gap-3 rounded-lg border border-dashed px-3",
          roomy ? "flex-col py-6 text-center" : "py-2",
          over ? "border-accent bg-accent-soft" : "border-edge/70 bg-canvas",
        )}
      >
        <FileUp className={over ? "text-accent" : "text-muted"} />
        <div className={clsx("min-w-0 flex-1", roomy && "w-full")}>
          {upload.isPending ? (
            <ProgressBar name={name} progress={progress} />
          ) : (
            <p className="text-muted">
              <strong className={clsx("font-medium text-ink", roomy && "block")}>
                Drop a trace to check it for silent failures.
              </strong>{" "}
              <span className={clsx(!roomy && "max-md:hidden")}>
                OpenAI, Anthropic or LangChain messages, or OTLP, as JSON or JSON Lines.
              </span>
            </p>
          )}
        </div>
        <Button busy={upload.isPending} onClick={() => picker.current?.click()}>
          Choose a file
        </Button>
        <input
          ref={picker}
          hidden
          type="file"
          onChange={({ target }) => {
            start([...(target.files ?? [])]);
            // So that choosing the same file again is a change too.
            target.value = "";
          }}
        />
      </div>
      {refusal && <Notice role="alert" tone="warn" icon={CircleAlert} title={refusal} />}
      {upload.error && (
        <Notice role="alert" tone="bad" icon={CircleAlert} title={<Line>{`The import of ${name} failed`}</Line>}>
          <Text>{upload.error.message}</Text>
        </Notice>
      )}
      {upload.data && <ImportResult name={name} answer={upload.data} onClose={upload.reset} />}
    </section>
  );
}

function ProgressBar({ name, progress: { stage, done, runs } }: { name: string; progress: Progress }): ReactNode {
  const percent = Math.round(100 * (done || 0));
  const label = `${stage === "upload" ? "Sending" : "Checking"} ${name}`;
  return (
    <div className="space-y-1">
      <p className="flex justify-between gap-3">
        <CutLine className="font-medium">{label}</CutLine>
        <span className="shrink-0 text-muted tabular-nums">
          {stage === "read" && `${count(runs, "run")} · `}
          {percent}%
        </span>
      </p>
      <div
        role="progressbar"
        aria-label={label}
        aria-valuenow={percent}
        className="h-1 overflow-hidden rounded-full bg-line"
      >
        <div className="h-full bg-solid" style={{ width: `${percent}%` }} />
      </div>
    </div>
  );
}
