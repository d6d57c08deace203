import protobuf from "protobufjs";
import type { JsonObject } from "../../core/json";
import { asText, objectsOf } from "../../core/trace/values";

// The fields of OTLP that Signalbox reads or writes, under their names in its JSON form. The decoder skips the others.
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Request { repeated ResourceSpans resourceSpans = 1; }
  message ResourceSpans { repeated ScopeSpans scopeSpans = 2; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span {
    bytes traceId = 1;
    bytes spanId = 2;
    bytes parentSpanId = 4;
    string name = 5;
    fixed64 startTimeUnixNano = 7;
    repeated KeyValue attributes = 9;
    repeated Event events = 11;
    SpanStatus status = 15;
    fixed32 flags = 16;
  }
  message Event { string name = 2; repeated KeyValue attributes = 3; }
  message SpanStatus { string message = 2; int32 code = 3; }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message AnyValue {
    oneof value {
      string stringValue = 1;
      bool boolValue = 2;
      int64 intValue = 3;
      double doubleValue = 4;
      ArrayValue arrayValue = 5;
      KeyValueList kvlistValue = 6;
      bytes bytesValue = 7;
    }
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }

  message Response { PartialSuccess partialSuccess = 1; }
  message PartialSuccess { int64 rejectedSpans = 1; string errorMessage = 2; }
  message Status { string message = 2; }
`);

/** An export request as OTLP's JSON form has it. */
export function decodeRequest(bytes: Uint8Array): JsonObject {
  const type = root.lookupType("Request");
  const request: JsonObject = type.toObject(type.decode(bytes), { longs: String, bytes: String, json: true });
  for (const span of spansOf(request)) {
    for (const key of ["traceId", "spanId", "parentSpanId"]) {
      span[key] = Buffer.from(asText(span[key]), "base64").toString("hex");
    }
  }
  return request;
}

export function spansOf({ resourceSpans }: JsonObject): JsonObject[] {
  return objectsOf(resourceSpans)
    .flatMap(({ scopeSpans }) => objectsOf(scopeSpans))
    .flatMap(({ spans }) => objectsOf(spans));
}

export function encodeMessage(name: "Response" | "Status", fields: object): Uint8Array<ArrayBuffer> {
  const type = root.lookupType(name);
  return new Uint8Array(type.encode(type.fromObject(fields)).finish());
}
