import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { describeOnAnyDatabase } from "../../test/support/server";
import { routeTable } from ".";

const ANYONE = "anonymous agent operator reviewer auditor admin";
const SIGNED_IN = "agent operator reviewer auditor admin";
const PEOPLE = "operator reviewer auditor admin";
const DECIDERS = "operator reviewer admin";
const AUDITORS = "auditor admin";

/** Who gets past the door. Written out apart from the routes, so that opening one takes two deliberate edits. */
const ADMITTED: Record<string, string> = {
  "GET /api/auth/options": ANYONE,
  "POST /api/auth/sign-in/email": ANYONE,
  "POST /api/auth/sign-in/link": ANYONE,
  "POST /api/auth/demo": ANYONE,
  "POST /api/auth/sign-out": ANYONE,
  "POST /api/auth/reset-password": ANYONE,
  "GET /api/auth/oidc/start": ANYONE,
  "GET /api/auth/oidc/callback": ANYONE,
  "GET /health": ANYONE,
  "GET /health/live": ANYONE,
  "GET /openapi.json": ANYONE,
  "GET /events": PEOPLE,

  "GET /me": SIGNED_IN,
  "POST /me/password": PEOPLE,
  "GET /users": AUDITORS,
  "POST /users": "admin",
  "POST /users/{id}/role": "admin",
  "POST /users/{id}/deactivate": "admin",
  "POST /users/{id}/reactivate": "admin",
  "POST /users/{id}/password-reset": "admin",
  "GET /invitations": AUDITORS,
  "POST /invitations/{user_id}/resend": "admin",
  "POST /invitations/{user_id}/revoke": "admin",
  "GET /agents": AUDITORS,
  "POST /agents": "admin",
  "GET /credentials": AUDITORS,
  "POST /credentials/{id}/revoke": "admin",
  "GET /policy": PEOPLE,
  "PUT /policy": "admin",
  "GET /policy/versions": PEOPLE,
  "POST /policy/try": "admin",

  "GET /audit": PEOPLE,
  "GET /audit/blobs/{stream}/{hash}": PEOPLE,
  "GET /audit/export": AUDITORS,
  "GET /audit/verify": AUDITORS,
  "GET /audit/status": AUDITORS,
  "GET /audit/checkpoint": AUDITORS,
  "GET /audit/key": AUDITORS,

  "POST /runs": "agent",
  "POST /runs/{id}/next": "agent",
  "POST /runs/{id}/calls": "agent",
  "POST /runs/{id}/revisions": "agent",
  "POST /runs/{id}/context": "agent",
  "PUT /runs/{id}/tools": "agent",
  "POST /runs/{id}/questions": "agent",
  "POST /runs/{id}/dead-end": "agent",
  "POST /runs/{id}/finish": "agent",
  "POST /attempts/{id}/result": "agent",
  "POST /attempts/{id}/heartbeat": "agent",

  "GET /runs": SIGNED_IN,
  "GET /runs/{id}": SIGNED_IN,
  "GET /runs/{id}/steps/{step_id}": SIGNED_IN,
  "GET /runs/{id}/context": SIGNED_IN,
  "GET /runs/{id}/suggestions": PEOPLE,
  "GET /runs/{id}/changes": SIGNED_IN,
  "GET /runs/{id}/plan": SIGNED_IN,
  "GET /runs/{id}/timeline": PEOPLE,
  "GET /runs/{id}/replay": PEOPLE,
  "GET /runs/{id}/replay/steps/{step_id}": PEOPLE,
  "GET /runs/{id}/evidence": AUDITORS,
  "GET /insights": PEOPLE,
  "GET /backtracks/{id}": SIGNED_IN,
  "POST /runs/{id}/check": DECIDERS,
  "POST /imports": DECIDERS,
  "POST /traces": "agent",
  "POST /v1/traces": "agent",
  "POST /runs/{id}/pause": DECIDERS,
  "POST /runs/{id}/resume": DECIDERS,
  "POST /runs/{id}/abort": DECIDERS,
  "POST /runs/{id}/reveal": DECIDERS,
  "POST /runs/{id}/erase": "admin",
  "POST /runs/{id}/hold": "admin",
  "POST /runs/{id}/hold/lift": "admin",

  "GET /escalations": PEOPLE,
  "GET /escalations/{id}": SIGNED_IN,
  "POST /escalations/{id}/claim": DECIDERS,
  "POST /escalations/{id}/release": DECIDERS,
  "POST /escalations/{id}/resolve": DECIDERS,
  "POST /escalations/{id}/assign": DECIDERS,
  "POST /escalations/{id}/snooze": DECIDERS,
  "POST /escalations/{id}/comments": DECIDERS,
  "GET /escalations/{id}/precedents": PEOPLE,
  "GET /incidents": PEOPLE,
  "GET /incidents/{id}": PEOPLE,
  "POST /incidents/{id}/resolve": DECIDERS,
  "POST /incidents/{id}/claim": DECIDERS,
  "POST /incidents/{id}/release": DECIDERS,
  "POST /incidents/{id}/assign": DECIDERS,
  "POST /incidents/{id}/snooze": DECIDERS,
  "POST /incidents/{id}/overrides": DECIDERS,
  "POST /patches/approve": DECIDERS,
  "POST /patches/reject": DECIDERS,
  "GET /stops": PEOPLE,
  "POST /stops": DECIDERS,
  "POST /stops/{id}/lift": DECIDERS,
  "GET /standing-approvals": PEOPLE,
  "POST /standing-approvals": "reviewer admin",
  "POST /standing-approvals/{id}/revoke": DECIDERS,
  "GET /people": PEOPLE,
  "GET /queues": PEOPLE,
  "GET /views": PEOPLE,
  "POST /views": DECIDERS,
  "POST /views/{id}/remove": DECIDERS,

  "POST /runs/{id}/overrides": DECIDERS,
  "GET /patches": PEOPLE,
  "GET /patches/{id}": SIGNED_IN,
  "POST /patches/{id}/clarify": DECIDERS,
  "POST /patches/{id}/refresh": DECIDERS,
  "POST /patches/{id}/approve": DECIDERS,
  "POST /patches/{id}/reject": DECIDERS,

  "GET /channels": AUDITORS,
  "POST /channels": "admin",
  "PUT /channels/{id}": "admin",
  "POST /channels/{id}/remove": "admin",
  "POST /channels/{id}/test": "admin",
  "GET /deliveries": PEOPLE,
  "POST /deliveries/{id}/redeliver": DECIDERS,
  "GET /model": AUDITORS,
  "GET /eval/cases": AUDITORS,
  "POST /model/test": "admin",
};

const CALLERS = ["anonymous", "agent", "operator", "reviewer", "auditor", "admin"] as const;
const endpoints = Object.entries(routeTable).flatMap(([base, routes]) =>
  routes.map(({ method, path }) => ({ method, path: base + path })),
);

describeOnAnyDatabase("the route table", (getServer) => {
  test("admits to each route exactly those who are listed, and fails on none", async () => {
    const server = getServer();
    const admitted: Record<string, string> = {};
    for (const { method, path } of endpoints) {
      const callers = [];
      for (const caller of CALLERS) {
        const { token } = server[caller];
        const { status, body } = await fetch(server.url + path.replaceAll(/\{\w+\}/g, "unknown"), {
          method,
          headers: token ? { authorization: `Bearer ${token}` } : {},
        });
        await body?.cancel();
        expect(status, `${caller}: ${method} ${path}`).toBeLessThan(500);
        if (status !== (token ? 403 : 401)) callers.push(caller);
      }
      admitted[`${method} ${path.replace("/api/v1", "")}`] = callers.join(" ");
    }
    expect(admitted).toEqual(ADMITTED);
  });

  test("is described in full by the OpenAPI document, whose schemas all compile", async () => {
    const { body: document } = await getServer().anonymous.get("/openapi.json");
    const described = Object.entries<object>(document.paths).flatMap(([path, item]) =>
      Object.keys(item).map((method) => `${method.toUpperCase()} ${path}`),
    );
    const versioned = endpoints.filter(({ path }) => path.startsWith("/api/v1"));
    expect(described.sort()).toEqual(versioned.map(({ method, path }) => `${method} ${path}`).sort());

    const ajv = new Ajv2020({
      strict: false,
      validateFormats: false,
      inlineRefs: false,
      code: { optimize: false },
    }).addSchema(document, "api");
    const compile = (id: string) => ajv.compile({ $ref: `api#/components/schemas/${id}` });
    Object.keys(document.components.schemas).forEach(compile);
    expect(compile("getMeAnswer")((await getServer().agent.get("/me")).body)).toBe(true);
    expect(compile("Problem")((await getServer().anonymous.get("/me")).body)).toBe(true);
    expect(compile("postUsersBody")({ email: "a@example.com", role: "king" })).toBe(false);
  });
});
