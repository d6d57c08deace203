import { importAnswerSchema, importQuery } from "../../lib/contract/imports";
import { DECIDERS, route } from "../../lib/server/http/route";
import { uploadBody } from "../../lib/server/http/upload";
import { importTraces, importWithProgress } from "../../lib/server/imports/import-traces";

export const importRoutes = [
  route({
    method: "POST",
    path: "/imports",
    summary: "Read a trace file into finished runs, checked by the rules",
    roles: DECIDERS,
    query: importQuery,
    body: uploadBody,
    response: importAnswerSchema,
    status: 201,
    handle: ({ context, query, body }) => (query.progress ? importWithProgress : importTraces)(context, body),
  }),
];
