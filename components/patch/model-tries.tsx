import { CircleCheck, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import type { ModelTry, RecordedTry } from "@/lib/core/model-try";
import { count } from "@/lib/core/text";
import { Badge } from "../ui/badge";
import { Disclosure } from "../ui/section";
import { duration } from "../ui/time";
import { Text } from "../values/text";
import { Block } from "../values/value";

export function ModelTries({ tries }: { tries: ModelTry[] }): ReactNode {
  return (
    <ol aria-label="The model's tries" className="card divide-y">
      {tries.map((each, index) => (
        <li key={index} className="px-3 py-2">
          {index > 0 && each.number === 1 && <p className="mb-1 text-xs text-muted">Drafted again</p>}
          <ModelTryDetail modelTry={each} />
        </li>
      ))}
    </ol>
  );
}

export function ModelTryDetail({ modelTry }: { modelTry: ModelTry & Partial<RecordedTry> }): ReactNode {
  const { number, model, errors, reply, input, input_tokens, output_tokens, duration_ms } = modelTry;
  const tokens = input_tokens === null ? "" : ` · ${count(input_tokens + (output_tokens ?? 0), "token")}`;
  return (
    <div className="space-y-1">
      <div className="flex flex-wrap items-center gap-2">
        <span className="font-medium">Try {number}</span>
        <Badge
          look={
            errors.length === 0
              ? { label: "Usable", tone: "good", icon: CircleCheck }
              : { label: "Not usable", tone: "bad", icon: CircleX }
          }
        />
        <span className="ml-auto text-xs text-muted">
          {model} · {duration(duration_ms)}
          {tokens}
        </span>
      </div>
      {errors.map((fault, index) => (
        <p key={index}>
          <code className="text-xs text-bad">{fault.code}</code> <Text>{fault.message}</Text>
        </p>
      ))}
      {input && (
        <Disclosure summary="What it was sent">
          {input.map((message, index) => (
            <Block key={index} label={`Message ${index + 1}, ${message.role}`} value={message.content} />
          ))}
        </Disclosure>
      )}
      {reply !== null && (
        <Disclosure summary="Its reply">
          <Block label="The model's reply" value={reply} />
        </Disclosure>
      )}
    </div>
  );
}
