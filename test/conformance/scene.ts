import type { Client, Reply } from "../support/client";

const COPIES = 6;
const TOOLS = [
  { name: "look", effect: "read" },
  { name: "pay", requires_approval: true },
];

async function ok(pending: Promise<Reply>) {
  const { status, text, body } = await pending;
  if (status >= 300) throw new Error(text);
  return body;
}

/** Runs in every state, and the ids of all that there is, by the path or the parameter that takes them. */
export async function setScene(admin: Client, agent: Client) {
  const own = [...(await ok(admin.get("/users"))).data, ...(await ok(admin.get("/credentials"))).data];
  const list = async (path: string) => (await ok(admin.get(`${path}?limit=1000`))).data;
  const start = async (plan: object) => (await ok(agent.post("/runs", { goal: "Pay", tools: TOOLS, ...plan }))).id;
  const take = async (id: string) => (await ok(agent.post(`/runs/${id}/next`, {}))).tasks[0].attempt_id;
  const steps = [
    { id: "a", tool: "look", args: { api_key: "a-secret-value" } },
    { id: "b", tool: "pay", args: { amount: { $from: "a" } } },
  ];
  const attempts = [];
  for (let copy = 0; copy < COPIES; copy++) {
    await start({ open: true });
    await ok(admin.post(`/runs/${await start({ steps })}/abort`, {}));
    attempts.push(await take(await start({ steps })));
    await ok(agent.post(`/attempts/${await take(await start({ steps }))}/result`, { ok: true, output: 40 }));
    const [failed, blocked] = [await start({ steps }), await start({ steps })];
    await ok(
      agent.post(`/attempts/${await take(failed)}/result`, { ok: false, error: { kind: "auth", message: "No" } }),
    );
    await ok(admin.post(`/runs/${failed}/overrides`, { type: "REDIRECTION", instruction: "skip b" }));
    await ok(agent.post(`/runs/${blocked}/dead-end`, { step_id: "a", reason: "Closed" }));
    await ok(admin.post("/users", { email: `person-${copy}@example.com`, role: "operator" }));
  }
  await ok(admin.post("/stops", { tool: "other", reason: "A drill" }));
  await ok(admin.post("/standing-approvals", { tool: "other", until: "2999-01-01T00:00:00Z" }));
  await ok(admin.post("/views", { page: "queue", name: "Mine", query: "q=pay" }));

  const ownIds = own.map(({ id }) => id);
  const ids: Record<string, string[]> = { attempts, step_id: ["a", "b"] };
  for (const kind of "runs escalations incidents patches users credentials stops standing-approvals views".split(" "))
    ids[kind] = (await list(`/${kind}`)).map(({ id }) => id).filter((id) => !ownIds.includes(id));
  const events = await list("/audit");
  const { stream, data } = events.find(({ type }) => type === "run.created");
  const backtracks = events.flatMap((event) => event.data.recovery_id ?? []);
  const decided = [...(await list("/escalations")), ...(await list("/patches"))];
  return {
    own: ownIds,
    ids: { ...ids, backtracks, user_id: ids.users, stream: [stream], hash: [data.content_hash] },
    digests: Object.fromEntries(decided.map(({ id, digest }) => [id, digest])),
  };
}
