"use client";

import { Plus, ScanSearch, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { BUILT_IN_MODES } from "@/lib/core/check/built-in-modes";
import type { FailureMode } from "@/lib/core/check/failure-mode";
import { stringifyJson } from "@/lib/core/json";
import { listOf } from "@/lib/core/text";
import { useMe } from "../api/me";
import { LookIcon } from "../ui/badge";
import { Button } from "../ui/button";
import { Field } from "../ui/fields";
import { FormDialog } from "../ui/form-dialog";
import { VERDICT } from "../ui/looks";
import { ErrorNotice } from "../ui/notice";
import { useUrlState } from "../ui/use-url-state";
import { Line, Text } from "../values/text";
import { AddModeDialog } from "./add-mode-dialog";
import { Blank, Group, Sheet } from "./group";
import { useCheckSettings } from "./use-check-settings";
import { useIsAdmin } from "./use-is-admin";

const OFF = "flex min-h-6 items-center gap-1 rounded bg-warn-soft px-1.5 text-xs font-medium wrap-anywhere text-warn";

type Mode = Pick<FailureMode, "id" | "description" | "status"> & Partial<FailureMode>;

export function FailureModes(): ReactNode {
  const { added } = useMe().policy.checks;
  const [{ add }, setUrl] = useUrlState("add");
  const isAdmin = useIsAdmin();
  return (
    <Sheet label="Failure modes">
      <Group
        title="Your own failure modes"
        about="What the rules look for in an output that was reported as a success, beside the built-in ones."
        action={
          isAdmin && (
            <Button icon={Plus} onClick={() => setUrl({ add: "mode" })}>
              Add a failure mode
            </Button>
          )
        }
      >
        {added.length === 0 ? (
          <Blank icon={ScanSearch} title="None yet">
            <p>
              Add one for a way in which your own tools fail quietly, such as a payment whose status stays “pending”.
            </p>
          </Blank>
        ) : (
          <Modes label="Your own failure modes" modes={added} />
        )}
      </Group>
      <Group title="Built in" about="One that holds sound outputs can be turned off, for one tool or for all.">
        <Modes label="Built-in failure modes" modes={BUILT_IN_MODES} />
      </Group>
      {isAdmin && add && <AddModeDialog onClose={() => setUrl({ add: "" })} />}
    </Sheet>
  );
}

function Modes({ label, modes }: { label: string; modes: readonly Mode[] }): ReactNode {
  return (
    <ul aria-label={label} className="card divide-y">
      {modes.map((mode) => (
        <ModeRow key={mode.id} mode={mode} />
      ))}
    </ul>
  );
}

function ModeRow({ mode: { id, description, status, match, tools } }: { mode: Mode }): ReactNode {
  const exceptions = useMe().policy.checks.disabled.filter(({ mode }) => mode === id);
  const [dialog, setDialog] = useState<"off" | "remove" | null>(null);
  const change = useCheckSettings();
  const isAdmin = useIsAdmin();
  const close = (): void => setDialog(null);
  const turnOn = (tool: string | undefined): void =>
    change.mutate(({ added, disabled }) => ({
      added,
      disabled: disabled.filter((off) => off.mode !== id || off.tool !== tool),
    }));
  // The server keeps a step's own `expect` on.
  const mayTurnOff = isAdmin && id !== "expect_mismatch" && exceptions.every(({ tool }) => tool !== undefined);
  return (
    <li className="flex items-start gap-2.5 py-1.5 pr-1 pl-3">
      <LookIcon look={VERDICT[status]} className="mt-2" />
      <div className="min-w-0 flex-1 space-y-1 py-1.5">
        <p className="gap-3 sm:flex">
          <code className="block shrink-0 text-xs/5 font-semibold sm:w-36">
            <Text>{id}</Text>
          </code>
          <span className="min-w-0 text-muted">
            <Text>{match ? description : description.replaceAll("`", "")}</Text>
            {match && (
              <code className="block text-xs">
                <Text>{`${stringifyJson(match)} in ${tools ? listOf(tools, 20) : "every tool"}`}</Text>
              </code>
            )}
          </span>
        </p>
        <div className="flex flex-wrap gap-1.5 empty:hidden sm:pl-39">
          {exceptions.map(({ tool }, index) =>
            isAdmin ? (
              <button key={index} type="button" title="Turn it on again" onClick={() => turnOn(tool)} className={OFF}>
                <Line>{`Off for ${tool ?? "every tool"}`}</Line>
                <X className="size-3" />
                <span className="sr-only">Turn it on again</span>
              </button>
            ) : (
              <p key={index} className={OFF}>
                <Line>{`Off for ${tool ?? "every tool"}`}</Line>
              </p>
            ),
          )}
        </div>
        <ErrorNotice error={change.error} />
      </div>
      <div className="flex shrink-0 max-sm:flex-col">
        {isAdmin && match && (
          <Button variant="ghost" aria-label={`Remove ${id}`} onClick={() => setDialog("remove")}>
            Remove
          </Button>
        )}
        {mayTurnOff && (
          <Button variant="ghost" aria-label={`Turn off ${id}`} onClick={() => setDialog("off")}>
            Turn off
          </Button>
        )}
      </div>
      {dialog === "off" && <TurnOffDialog id={id} onClose={close} />}
      {dialog === "remove" && <RemoveDialog id={id} onClose={close} />}
    </li>
  );
}

function TurnOffDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState("");
  const tool = typed.trim() || undefined;
  const change = useCheckSettings(onClose);
  return (
    <FormDialog
      danger
      title={`Turn off ${id}`}
      description="Outputs that fail in this way will be let through. The change goes on the record."
      submitLabel={tool ? "Turn off for this tool" : "Turn off for every tool"}
      action={change}
      onSubmit={() =>
        change.mutate(({ added, disabled }) => ({
          added,
          disabled: [...disabled.filter((off) => off.mode !== id || off.tool !== tool), { mode: id, tool }],
        }))
      }
      onClose={onClose}
    >
      <Field label="Tool (optional)" hint="Its exact name. Leave it empty for every tool.">
        {(control) => <input {...control} value={typed} onChange={(event) => setTyped(event.target.value)} />}
      </Field>
    </FormDialog>
  );
}

function RemoveDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const change = useCheckSettings(onClose);
  return (
    <FormDialog
      danger
      title={`Remove ${id}`}
      description="Outputs are no longer checked for it. What it has found stays on the record."
      submitLabel="Remove"
      action={change}
      onSubmit={() =>
        change.mutate(({ added, disabled }) => ({
          added: added.filter((mode) => mode.id !== id),
          disabled: disabled.filter(({ mode }) => mode !== id),
        }))
      }
      onClose={onClose}
    />
  );
}
