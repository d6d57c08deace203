import clsx from "clsx";
import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { MessageView } from "@/lib/contract/runs";
import { isJsonObject, type Json } from "@/lib/core/json";
import { readTurn } from "@/lib/core/trace/read-turn";
import type { Turn } from "@/lib/core/trace/turn";
import { useList } from "../api/queries";
import { Badge } from "../ui/badge";
import { Empty } from "../ui/empty";
import { Loading, LoadMore } from "../ui/loading";
import { STEP_STATUS } from "../ui/looks";
import { Disclosure } from "../ui/section";
import { Snippet } from "../ui/snippet";
import { Time } from "../ui/time";
import { Arguments } from "../values/call";
import { CutLine, Line, Text } from "../values/text";
import { Block } from "../values/value";

export function Conversation({ runId }: { runId: string }): ReactNode {
  const list = useList<Page<MessageView>>(`/runs/${runId}/context`, {});
  if (!list.data) return <Loading query={list} />;
  if (list.data.length === 0) {
    return (
      <Empty icon={MessagesSquare} title="The agent has shared no conversation">
        <p>What it shares shows here, for the people who decide.</p>
        <Snippet label="In the agent">{`await run.addContext([{ role: "user", content: "Refund me" }]);`}</Snippet>
      </Empty>
    );
  }
  return (
    <section aria-label="Conversation" tabIndex={0} className="flex-1 overflow-y-auto -outline-offset-2">
      <ol className="mx-auto max-w-3xl space-y-3 p-4">
        {list.data.flatMap(({ seq, at, messages }) =>
          messages.map((message, index) => <Message key={`${seq} ${index}`} at={at} message={message} />),
        )}
      </ol>
      <LoadMore list={list} />
    </section>
  );
}

/** Any JSON may be a message. One in a form that traces use is drawn as its words, calls and results. */
function Message({ at, message }: { at: string; message: Json }): ReactNode {
  const turn = readTurn(message);
  const readable = turn && !turn.fault && (turn.text !== "" || turn.requests.length + turn.results.length > 0);
  const role = isJsonObject(message) && typeof message.role === "string" ? message.role : turn?.role;
  return (
    <li className={clsx("card space-y-2 px-3 py-2", turn?.role === "user" && "bg-canvas")}>
      <p className="flex justify-between gap-2 text-xs text-muted">
        <CutLine className="font-medium capitalize">{role ?? "Message"}</CutLine>
        <Time at={at} />
      </p>
      {readable ? (
        <>
          <TurnBody turn={turn} />
          <Disclosure summary="As it was sent">
            <Block label="The message" value={message} />
          </Disclosure>
        </>
      ) : (
        <Block label="The message" value={message} />
      )}
    </li>
  );
}

function TurnBody({ turn: { text, requests, results } }: { turn: Turn }): ReactNode {
  return (
    <>
      {text !== "" && (
        <p>
          <Text>{text}</Text>
        </p>
      )}
      {requests.map(({ tool, args }, index) => (
        <div key={index} className="card overflow-hidden">
          <p className="border-b bg-canvas px-3 py-1.5 text-xs text-muted">
            Calls{" "}
            <code className="font-semibold text-ink">
              <Line>{tool}</Line>
            </code>
          </p>
          <Arguments args={args} />
        </div>
      ))}
      {results.map(({ output, error }, index) => (
        <div key={index} className="space-y-1">
          {error !== undefined && <Badge look={STEP_STATUS.failed} />}
          <Block label="The tool's result" value={output ?? error ?? null} />
        </div>
      ))}
    </>
  );
}
