import { exportedCaseSchema } from "../../lib/contract/eval-cases";
import { modelStatusSchema, modelTestSchema } from "../../lib/contract/model";
import { ADMINS, AUDITORS, route } from "../../lib/server/http/route";
import { CASES_TYPE, exportCases } from "../../lib/server/model/export-cases";
import { modelStatus } from "../../lib/server/model/model-status";
import { testModel } from "../../lib/server/model/test-model";

export const modelRoutes = [
  route({
    method: "GET",
    path: "/model",
    summary: "See which model is set, and how it has done in the last day",
    roles: AUDITORS,
    response: modelStatusSchema,
    handle: ({ context }) => modelStatus(context),
  }),
  route({
    method: "POST",
    path: "/model/test",
    summary: "Send the model one small request",
    roles: ADMINS,
    response: modelTestSchema,
    handle: ({ context }) => testModel(context, context.signal),
  }),
  route({
    method: "GET",
    path: "/eval/cases",
    summary: "Export decided patches and overruled verdicts, as cases on which to measure a model",
    roles: AUDITORS,
    response: exportedCaseSchema,
    streams: [CASES_TYPE],
    handle: ({ context }) => exportCases(context),
  }),
];
