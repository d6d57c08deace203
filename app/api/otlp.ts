import { AGENTS, route } from "../../lib/server/http/route";
import { uploadBody } from "../../lib/server/http/upload";
import { receiveSpans } from "../../lib/server/otlp/receive-spans";
import { exportAnswerSchema, MEDIA_TYPES } from "../../lib/server/otlp/wire";

export const otlpRoutes = [
  route({
    method: "POST",
    path: "/traces",
    summary:
      "Take an OTLP/HTTP export of spans, as JSON or protobuf. Each trace becomes a finished run, checked by the rules",
    roles: AGENTS,
    body: uploadBody,
    response: exportAnswerSchema,
    streams: MEDIA_TYPES,
    handle: ({ context, request, body }) => receiveSpans(context, request, body),
  }),
];

/** Where an exporter looks, given only the server's address. */
export const otlpRootRoutes = otlpRoutes;
