import { CornerDownLeft } from "lucide-react";
import { useId, useRef, type ReactNode } from "react";
import type { Suggestions } from "@/lib/contract/runs";
import { useMe } from "../api/me";
import { useAction, useLive } from "../api/queries";
import { Button, Key } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { useDraft } from "../ui/use-draft";
import { useKeys } from "../ui/use-keys";
import { CutLine } from "../values/text";

interface SentenceBoxProps {
  label: string;
  submitLabel: string;
  /** Names the draft, which is kept while the person looks elsewhere. */
  draftKey: string;
  runId: string;
  stepId: string | null;
  /** Whether to offer sentences of the command set, when there is no model. */
  suggests: boolean;
  send: (sentence: string) => Promise<unknown>;
  /** More controls, beside the button. */
  children?: ReactNode;
}

export function SentenceBox(props: SentenceBoxProps): ReactNode {
  const { label, submitLabel, draftKey, runId, stepId, suggests, send, children } = props;
  const { model } = useMe();
  const hintId = useId();
  const box = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useDraft(draftKey);
  const submit = useAction((sentence: string) => send(sentence).then(() => setText("")));
  const offers = suggests && model === null;
  const suggestions = useLive<Suggestions>(offers ? `/runs/${runId}/suggestions` : null, { step_id: stepId });
  const sentences = suggestions.data?.sentences.slice(0, 4) ?? [];
  useKeys({ i: { label, group: "Decide", run: () => box.current?.focus() } });

  return (
    <form
      className="space-y-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (text.trim() === "") box.current?.focus();
        else if (!submit.isPending) submit.mutate(text);
      }}
    >
      <ErrorNotice error={submit.error} />
      <div className="flex flex-wrap items-end justify-end gap-1.5 rounded-lg border border-edge/70 bg-surface p-1.5 outline-accent has-[textarea:focus]:outline-2 has-[textarea:focus]:-outline-offset-1">
        <textarea
          ref={box}
          rows={1}
          aria-label={label}
          aria-keyshortcuts="i"
          aria-describedby={offers ? hintId : undefined}
          placeholder={`${label}…`}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => {
            if (event.key === "Escape") event.currentTarget.blur();
            if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
          className="field-sizing-content max-h-40 min-w-0 flex-1 basis-56 resize-none px-1.5 py-1.5 outline-none max-md:text-[1rem]"
        />
        <span className="self-center text-muted">{text === "" && <Key name="i" />}</span>
        {children}
        <Button type="submit" icon={CornerDownLeft} variant={text.trim() ? "primary" : "plain"} busy={submit.isPending}>
          {submitLabel}
        </Button>
      </div>
      {offers && (
        <div className="flex flex-wrap items-center gap-1.5 text-xs text-muted">
          <p id={hintId}>
            No model is set{sentences.length > 0 ? ". Try:" : ", so only short commands are understood."}
          </p>
          {sentences.map((sentence) => (
            <button
              key={sentence}
              type="button"
              className="min-h-6 max-w-full rounded-full border px-2 text-ink hover:bg-subtle"
              onClick={() => {
                setText(sentence);
                box.current?.focus();
              }}
            >
              <CutLine>{sentence}</CutLine>
            </button>
          ))}
        </div>
      )}
    </form>
  );
}
