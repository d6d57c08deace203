import { graphOf, liveSteps, sortSteps } from "../../plan/graph";
import { allSteps, get } from "../lookup";
import type { Handlers } from "./handlers";
import type { PrivacyEventType } from "./privacy";
import { addStep, changeStep, reindex } from "./steps";

export const runHandlers: Omit<Handlers<"run." | "step.">, PrivacyEventType> = {
  "run.created": (run, { content: plan, actor, at }) => {
    run.head.open = plan.open;
    run.catalog = { present: plan.tools, former: [] };
    run.brief = {
      ...run.brief,
      goal: plan.goal,
      risk_level: plan.risk_level,
      constraints: plan.constraints,
      labels: plan.labels,
      max_backtracks: plan.max_backtracks,
      agent: { id: actor.id, name: actor.name },
      external_id: plan.external_id ?? null,
      parent_run_id: plan.parent_run_id ?? null,
      created_at: at,
    };
    for (const definition of plan.steps) addStep(run, definition);
    const order = sortSteps(graphOf(plan.steps)).order.map((id) => get(run, "steps", id).definition);
    const live = liveSteps(order, (point) => point.branches?.[0]);
    for (const [id, step] of run.steps) if (!live.has(id)) run.steps.set(id, { ...step, status: "dormant" });
    reindex(run);
  },
  "run.paused": ({ head }) => {
    head.paused = true;
  },
  "run.resumed": ({ head }) => {
    head.paused = false;
  },
  "run.succeeded": (run, { at, content }) => {
    run.head.ended = { status: "succeeded", at };
    if (!run.head.open) return;
    run.brief = { ...run.brief, output: content?.output ?? null };
    for (const { definition, status } of allSteps(run)) {
      if (status === "pending") changeStep(run, definition.id, { status: "skipped" });
    }
  },
  "run.aborted": ({ head }, { at }) => {
    head.ended = { status: "aborted", at };
  },
  "run.imported": (run, { content, at }) => {
    for (const { id, tool, args, output, error } of content.calls) {
      addStep(
        run,
        { id, tool, args, depends_on: [] },
        {
          status: error === undefined ? "succeeded" : "failed",
          output: output ?? null,
          unrecorded: output === undefined,
          error: error === undefined ? null : { message: error, kind: "other" },
        },
      );
    }
    run.head.ended = { status: "succeeded", at };
    run.brief = { ...run.brief, imported: true };
  },
  "run.tools_changed": (run, { content: { tools } }) => {
    const names = new Set(tools.map((tool) => tool.name));
    const former = [...run.catalog.former, ...run.catalog.present].filter((tool) => !names.has(tool.name));
    run.catalog = { ...run.catalog, present: tools, former };
  },
  "run.tools_ruled": (run, { data }) => {
    run.catalog = { ...run.catalog, ruled: data.tools };
  },
  // The conversation is read from the events themselves.
  "run.context_added": () => undefined,
  "run.guided": (run, { data, content }) => {
    const told = { seq: run.head.seq, ...data, text: content.text };
    run.brief = { ...run.brief, guidance: [...run.brief.guidance, told] };
  },
  "step.approved": (run, { data }) => {
    changeStep(run, data.step_id, { approved_digest: data.digest, by_person: true });
  },
  // It holds for the attempt that follows, and no later one.
  "step.preapproved": () => undefined,
  "step.branch_taken": (run, { data }) => {
    changeStep(run, data.step_id, { status: "succeeded", live_branch: data.branch });
  },
};
