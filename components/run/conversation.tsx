import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { MessageView } from "@/lib/contract/runs";
import { isJsonObject, type Json } from "@/lib/core/json";
import { useList } from "../api/queries";
import { Empty } from "../ui/empty";
import { Loading, LoadMore } from "../ui/loading";
import { Snippet } from "../ui/snippet";
import { Time } from "../ui/time";
import { Line, Text } from "../values/text";
import { Value } from "../values/value";

export function Conversation({ runId }: { runId: string }): ReactNode {
  const list = useList<Page<MessageView>>(`/runs/${runId}/context`, {});
  if (!list.data) return <Loading query={list} />;
  if (list.data.length === 0) {
    return (
      <Empty icon={MessagesSquare} title="The agent has shared no conversation">
        <p>What it shares shows here, for the people who decide.</p>
        <Snippet label="In the agent">{`await run.addContext([{ role: "user", content: "Where is my refund?" }]);`}</Snippet>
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

/** Any JSON may be a message. The usual role and text are drawn as such, and whatever else it holds as a value. */
function Message({ at, message }: { at: string; message: Json }): ReactNode {
  const { role, content, ...rest } = isJsonObject(message) ? message : { role: undefined, content: message };
  return (
    <li className="card space-y-1 px-3 py-2">
      <p className="flex justify-between gap-2 text-xs text-muted">
        <span className="truncate font-medium capitalize">
          <Line>{typeof role === "string" ? role : "Message"}</Line>
        </span>
        <Time at={at} />
      </p>
      <div>{typeof content === "string" ? <Text>{content}</Text> : content != null && <Value value={content} />}</div>
      {Object.keys(rest).length > 0 && <Value value={rest} />}
    </li>
  );
}
