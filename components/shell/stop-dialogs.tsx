import { useId, type ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { IncidentPage } from "@/lib/contract/incidents";
import type { Stop } from "@/lib/core/policy/stop";
import { useAction, useLive } from "../api/queries";
import { post } from "../api/request";
import { NoteField } from "../ui/decision-fields";
import { Field } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";
import { Facts } from "../ui/section";
import { Time } from "../ui/time";
import { toast } from "../ui/toast";
import { useDraft } from "../ui/use-draft";
import { Text } from "../values/text";
import { useRested } from "./use-rested";

const REACHES = [
  { reach: "", label: "Every run", meaning: "No agent starts any call." },
  { reach: "tool", label: "One tool", meaning: "Its calls wait, in every run." },
];

export function StopDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [reach, setReach] = useDraft("stop/reach");
  const [tool, setTool] = useDraft("stop/tool");
  const [reason, setReason] = useDraft("stop/reason");
  const place = useAction(
    () => post<Stop>("/stops", { tool: reach ? tool.trim() : null, reason }),
    () => {
      for (const clear of [setReach, setTool, setReason]) clear("");
      onClose();
    },
  );
  return (
    <FormDialog
      danger
      title="Stop switch"
      description="Calls wait until someone lifts the stop. Those under way are left to finish, and nothing is lost."
      submitLabel={reach ? "Stop this tool" : "Stop every run"}
      action={place}
      onSubmit={() => place.mutate()}
      onClose={onClose}
    >
      <div role="radiogroup" aria-label="What to stop" className="grid gap-2 sm:grid-cols-2">
        {REACHES.map((each) => (
          <label
            key={each.reach}
            className="flex cursor-pointer gap-2.5 rounded-lg border px-3 py-2.5 has-checked:border-accent has-checked:bg-accent-soft"
          >
            <input
              type="radio"
              name="reach"
              autoFocus={reach === each.reach}
              checked={reach === each.reach}
              onChange={() => setReach(each.reach)}
              className="mt-0.5 size-4 shrink-0 accent-solid"
            />
            <span>
              <span className="block font-medium">{each.label}</span>
              <span className="text-xs text-muted">{each.meaning}</span>
            </span>
          </label>
        ))}
      </div>
      {reach && <ToolField tool={tool} onChange={setTool} />}
      <NoteField
        required
        label="Reason"
        hint="Everyone sees it in a banner, and it goes on the record."
        value={reason}
        onChange={setReason}
      />
    </FormDialog>
  );
}

/** A stop on a misspelt name would hold nothing, so a name that no call has had is pointed out. */
function ToolField({ tool, onChange }: { tool: string; onChange: (tool: string) => void }): ReactNode {
  const listId = useId();
  const incidents = useLive<IncidentPage>("/incidents").data?.data ?? [];
  const troubled = new Set(incidents.flatMap(({ lead }) => lead.call?.tool ?? []));
  const name = useRested(tool.trim());
  const calls = useLive<Page<unknown>>(name && !troubled.has(name) ? "/audit" : null, {
    type: "attempt.started",
    tool: name,
    order: "desc",
    limit: 1,
  });
  return (
    <Field
      label="Tool"
      hint={
        <span role="status">
          {calls.data?.data.length === 0 ? (
            <span className="font-medium text-warn">
              No agent has called a tool of this name yet. Check its spelling.
            </span>
          ) : (
            "Its exact name. Those in the queue are offered."
          )}
        </span>
      }
    >
      {(control) => (
        <>
          <input
            {...control}
            required
            list={listId}
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            value={tool}
            onChange={(event) => onChange(event.target.value)}
          />
          <datalist id={listId}>
            {[...troubled].map((each) => (
              <option key={each} value={each} />
            ))}
          </datalist>
        </>
      )}
    </Field>
  );
}

export function LiftDialog({ stop, onClose }: { stop: Stop; onClose: () => void }): ReactNode {
  const lift = useAction(
    () => post(`/stops/${stop.id}/lift`),
    () => {
      toast("Stop lifted");
      onClose();
    },
  );
  return (
    <FormDialog
      title="Lift this stop"
      description="The calls that it holds start at once."
      submitLabel="Lift stop"
      action={lift}
      onSubmit={() => lift.mutate()}
      onClose={onClose}
    >
      <div tabIndex={0} role="group" aria-label="The stop" className="outline-none">
        <Facts
          facts={{
            Holds: <Text>{stop.tool === null ? "Every run" : `Calls of ${stop.tool}`}</Text>,
            Reason: <Text>{stop.reason}</Text>,
            "Placed by": stop.placed_by.name,
            Since: <Time at={stop.placed_at} />,
          }}
        />
      </div>
    </FormDialog>
  );
}
