import { ERASED } from "../erasure";
import { COLLECTIONS } from "../state";
import type { Handlers } from "./handlers";

export type PrivacyEventType = "run.erased" | "run.hold_placed" | "run.hold_lifted" | "secret.revealed";

export const privacyHandlers: Handlers<PrivacyEventType> = {
  "run.erased": (run, { actor, at, data }) => {
    const { risk_level, max_backtracks, agent, parent_run_id, created_at, imported } = run.brief;
    // What stays is named, so that a field added later does not survive by accident.
    run.brief = {
      risk_level,
      max_backtracks,
      agent,
      parent_run_id,
      created_at,
      imported,
      goal: ERASED,
      constraints: [],
      labels: {},
      external_id: null,
      guidance: [],
      vetoed_tools: [],
      backtracks: [],
      last_check: null,
      output: null,
      erased: { by: actor, at, cause: data.cause },
    };
    run.catalog = { present: [], former: [] };
    for (const collection of COLLECTIONS) run[collection].clear();
  },
  "run.hold_placed": (run, { actor, at, content }) => {
    run.brief = { ...run.brief, legal_hold: { by: actor, at, note: content.note } };
  },
  "run.hold_lifted": (run) => {
    const { legal_hold, ...brief } = run.brief;
    run.brief = brief;
  },
  "secret.revealed": () => undefined,
};
