import { STATUS_CODES } from "node:http";
import { z } from "zod";
import manifest from "../../../package.json";
import { problemSchema } from "../../contract/common";
import { statusesOf, type Route } from "./route";
import { uploadBody } from "./upload";

type JsonSchema = z.core.JSONSchema.BaseSchema;

export function openApiDocument(base: string, routes: Route[]): Record<string, unknown> {
  const schemas: Record<string, JsonSchema> = {};
  const describe: Describe = (schema, io, id) => {
    const described = z.toJSONSchema(schema, { io, unrepresentable: "any" });
    delete described.$schema;
    // A recursive schema refers to itself by "#", which must now lead to its place in this document.
    const place = `#/components/schemas/${id}`;
    schemas[id] = JSON.parse(JSON.stringify(described).replaceAll('"$ref":"#', `"$ref":"${place}`)) as JsonSchema;
    return { $ref: place };
  };
  const problem = describe(problemSchema, "output", "Problem");

  const paths: Record<string, Record<string, unknown>> = {};
  for (const route of routes)
    (paths[base + route.path] ??= {})[route.method.toLowerCase()] = operation(route, describe);
  return {
    openapi: "3.1.0",
    info: { title: "Signalbox", version: manifest.version, description: manifest.description },
    security: [{ bearer: [] }],
    paths,
    components: {
      schemas,
      responses: {
        Problem: {
          description: "A refusal or a failure",
          content: { "application/problem+json": { schema: problem } },
        },
      },
      securitySchemes: { bearer: { type: "http", scheme: "bearer", description: "An agent's key or an API token" } },
    },
  };
}

type Describe = (schema: z.ZodType, io: "input" | "output", id: string) => JsonSchema;

function operation(route: Route, describe: Describe): object {
  const words = route.path.match(/[a-z]+/gi) ?? [];
  const operationId =
    route.method.toLowerCase() + words.map((word) => word.replace(/./, (c) => c.toUpperCase())).join("");
  const schema = describe(route.response, "output", `${operationId}Answer`);
  const content = Object.fromEntries((route.streams ?? ["application/json"]).map((type) => [type, { schema }]));
  const successes = statusesOf(route).map(
    (status) => [status, { description: STATUS_CODES[status], content }] as const,
  );
  return {
    operationId,
    summary: route.summary,
    tags: words.slice(0, 1),
    ...(route.roles === "public" ? { security: [] } : { description: `Roles: ${route.roles.join(", ")}.` }),
    parameters: parameters(route),
    requestBody:
      route.body === uploadBody
        ? { required: true, content: { "*/*": {} } }
        : route.body && {
            required: !route.body.safeParse({}).success,
            content: { "application/json": { schema: describe(route.body, "input", `${operationId}Body`) } },
          },
    responses: { ...Object.fromEntries(successes), default: { $ref: "#/components/responses/Problem" } },
  };
}

function parameters({ path, query, method }: Route): object[] {
  const text = { type: "string" };
  const { properties = {}, required = [] } = query
    ? z.toJSONSchema(query, { io: "input", unrepresentable: "any" })
    : {};
  return [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name, in: "path", required: true, schema: text })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      schema,
    })),
    ...(method === "POST" ? [{ name: "Idempotency-Key", in: "header", schema: text }] : []),
  ];
}
