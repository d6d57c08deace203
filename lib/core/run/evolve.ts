import type { RunEvent } from "./events";
import { attemptHandlers } from "./evolve/attempts";
import { callHandlers } from "./evolve/calls";
import { checkHandlers } from "./evolve/checks";
import { deadEndHandlers } from "./evolve/dead-ends";
import { escalationHandlers } from "./evolve/escalations";
import type { Handlers } from "./evolve/handlers";
import { patchHandlers } from "./evolve/patches";
import { privacyHandlers } from "./evolve/privacy";
import { runHandlers } from "./evolve/run";
import { handsOut, type Head, type Run } from "./state";

const handlers: Handlers<""> = {
  ...runHandlers,
  ...callHandlers,
  ...attemptHandlers,
  ...checkHandlers,
  ...deadEndHandlers,
  ...escalationHandlers,
  ...patchHandlers,
  ...privacyHandlers,
};

/** A run before its first event. */
export function blankRun(id: string): Run {
  return {
    head: {
      id,
      seq: 0,
      open: false,
      paused: false,
      ended: null,
      plan_version: 1,
      next_position: 0,
      counts: { steps: 0, off_branch: 0, unfinished: 0, active: 0, ready: 0 },
      open_escalations: 0,
      run_escalations: [],
      open_patch_ids: [],
      override_id: null,
      held: false,
      recovering: false,
      interrupts: [],
      idle_since: null,
    },
    brief: {
      goal: "",
      risk_level: "low",
      constraints: [],
      labels: {},
      max_backtracks: 0,
      agent: { id: "", name: "" },
      external_id: null,
      parent_run_id: null,
      created_at: "",
      guidance: [],
      vetoed_tools: [],
      backtracks: [],
      last_check: null,
      imported: false,
      output: null,
    },
    catalog: { present: [], former: [] },
    steps: new Map(),
    attempts: new Map(),
    escalations: new Map(),
    patches: new Map(),
    tallies: new Map(),
    part: null,
  };
}

/** The run after the events. Records that they did not touch are the same objects as before. */
export function evolve(run: Run, events: Iterable<RunEvent>): Run {
  const working = workingCopy(run);
  for (const event of events) evolveInPlace(working, event);
  return working;
}

export function workingCopy(run: Run): Run {
  return {
    ...run,
    head: { ...run.head, counts: { ...run.head.counts } },
    steps: new Map(run.steps),
    attempts: new Map(run.attempts),
    escalations: new Map(run.escalations),
    patches: new Map(run.patches),
    tallies: new Map(run.tallies),
  };
}

export function evolveInPlace(working: Run, event: RunEvent): void {
  const { head } = working;
  head.seq++;
  (handlers[event.type] as (run: Run, event: RunEvent) => void)(working, event);
  head.idle_since = isIdle(head) ? (head.idle_since ?? event.at) : null;
}

function isIdle(head: Head): boolean {
  const reported = head.run_escalations.some(({ reason }) => reason === "AGENT_SILENT");
  return handsOut(head) && head.counts.ready > 0 && head.counts.active === 0 && !reported;
}
