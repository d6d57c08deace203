import { z } from "zod";
import {
  auditPageSchema,
  auditQuery,
  blobViewSchema,
  exportQuery,
  logStatusSchema,
  runEvidenceSchema,
  verificationSchema,
  verifyQuery,
} from "../../lib/contract/audit";
import { exportLineSchema } from "../../lib/core/audit/export-lines";
import { gatherEvidence } from "../../lib/server/audit/evidence";
import { exportEvents, MEDIA_TYPES } from "../../lib/server/audit/export-events";
import { showBlob } from "../../lib/server/audit/list-events";
import { verifyStore } from "../../lib/server/audit/verify-store";
import { textFile } from "../../lib/server/http/responses";
import { AUDITORS, PEOPLE, route } from "../../lib/server/http/route";
import { searchHistory } from "../../lib/server/privacy/search-history";
import { currentPublicKey, issueCheckpoint } from "../../lib/server/sealing/issue-checkpoint";
import { logStatus } from "../../lib/server/sealing/log-status";

export const auditRoutes = [
  route({
    method: "GET",
    path: "/audit",
    summary: "Search the audit log",
    roles: PEOPLE,
    query: auditQuery,
    response: auditPageSchema,
    handle: ({ query, context }) => searchHistory(context.database, query),
  }),
  route({
    method: "GET",
    path: "/audit/blobs/{stream}/{hash}",
    summary: "Read the content that an event names",
    roles: PEOPLE,
    response: blobViewSchema,
    handle: ({ params, context }) => showBlob(context.database, params.stream, params.hash),
  }),
  route({
    method: "GET",
    path: "/audit/export",
    summary: "Export the audit log",
    roles: AUDITORS,
    query: exportQuery,
    response: exportLineSchema,
    streams: Object.values(MEDIA_TYPES),
    handle: ({ query, context }) => exportEvents(context, query),
  }),
  route({
    method: "GET",
    path: "/audit/verify",
    summary: "Verify the audit log, or one run's part of it",
    roles: AUDITORS,
    query: verifyQuery,
    response: verificationSchema,
    handle: ({ query, context }) => verifyStore(context, query.run_id, query.checkpoint),
  }),
  route({
    method: "GET",
    path: "/audit/status",
    summary: "See how much of the log is sealed, and that its tree has only grown. It reads no event",
    roles: AUDITORS,
    response: logStatusSchema,
    handle: ({ context }) => logStatus(context),
  }),
  route({
    method: "GET",
    path: "/audit/checkpoint",
    summary: "Download a signed checkpoint of all that has been recorded, to keep elsewhere",
    roles: AUDITORS,
    response: z.string(),
    streams: ["text/plain"],
    handle: async ({ context }) => textFile("signalbox.checkpoint", (await issueCheckpoint(context)).note),
  }),
  route({
    method: "GET",
    path: "/audit/key",
    summary: "Download the public key with which this server signs checkpoints",
    roles: AUDITORS,
    response: z.string(),
    streams: ["text/plain"],
    handle: async ({ context }) => textFile("signalbox.key", `${await currentPublicKey(context)}\n`),
  }),
  route({
    method: "GET",
    path: "/runs/{id}/evidence",
    summary: "Gather the evidence on a run: what was asked, decided and done, and whether its record verifies",
    roles: AUDITORS,
    response: runEvidenceSchema,
    handle: ({ params, context }) => gatherEvidence(context, params.id),
  }),
];
