import { expect, test } from "vitest";
import { expectReplayToMatch, ok } from "../../test/support/api-kit";
import { describeOnAnyDatabase } from "../../test/support/server";

const turn = (id, name, args, content) => [
  { role: "assistant", tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }] },
  { role: "tool", tool_call_id: id, content },
];
const traceOf = (goal, ...turns) => JSON.stringify({ messages: [{ role: "user", content: goal }, ...turns.flat()] });
const SOUND = traceOf("Find the price", turn("1", "price", {}, '{"price": 12}'));
const FAULTY = traceOf(
  "File the ticket",
  turn("1", "lookup", {}, '{"success": false, "error": "Database is locked", "ref": "TCK-48213"}'),
  turn("2", "file", { ref: "TCK-48213" }, '{"filed": true}'),
);

describeOnAnyDatabase(
  "an import",
  (getServer) => {
    test("gives finished runs with their findings, names a damaged line, and calls nobody", async () => {
      const server = getServer();
      const { status, body } = await server.operator.post("/imports", [SOUND, '{"messages": [', FAULTY].join("\n"));
      expect([status, body.damaged]).toMatchObject([201, [{ line: 2 }]]);
      expect(body.runs).toMatchObject([
        { goal: "Find the price", check_status: "success" },
        { calls: 2, check_status: "failure" },
      ]);
      const { id } = body.runs[1];
      expect(await ok(server.auditor.get(`/runs/${id}`))).toMatchObject({
        status: "succeeded",
        imported: true,
        steps: [{ verdict: { status: "failure", downstream_impact: ["2"] } }, { verdict: null }],
      });
      expect(await ok(server.operator.post(`/runs/${id}/check`))).toMatchObject({
        workflow_id: id,
        requires_human_review: true,
      });
      expect((await ok(server.operator.get(`/escalations?run_id=${id}`))).data).toEqual([]);
      await expectReplayToMatch(server, id);
    });

    test("that is sent again gives the same runs, and reports its progress on request", async () => {
      const { operator } = getServer();
      const first = await ok(operator.post("/imports", `${FAULTY}\n${SOUND}`));
      const { text } = await operator.post("/imports?progress=true", `${FAULTY}\n${SOUND}`);
      const lines = text
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
      expect([lines[0].progress.runs, lines.at(-1)]).toEqual([1, { result: first }]);
    });

    test("is bound to its Idempotency-Key", async () => {
      const send = (file) => getServer().operator.post("/imports", file, { "idempotency-key": "import" });
      expect([(await send(SOUND)).status, (await send(FAULTY)).status]).toEqual([201, 422]);
    });

    test.each(["", "?progress=true"])("of a file in no known form is told the forms (%s)", async (query) => {
      const { status, body } = await getServer().operator.post(`/imports${query}`, "name,price\nlamp,12\n");
      expect([status, body.detail]).toEqual([422, expect.stringContaining("OTLP")]);
    });

    test("may be larger than a request, up to its own limit, and a run may not pass the limit on steps", async () => {
      const { operator } = getServer();
      const long = traceOf("Too long", ...[1, 2, 3].map((n) => turn(`${n}`, "price", {}, "1")));
      const { runs, damaged } = await ok(operator.post("/imports", [long, ...Array(20).fill(SOUND)].join("\n")));
      expect([runs.length, damaged]).toEqual([20, [{ line: 1, message: expect.stringContaining("at most 2 steps") }]]);
      const { status, body } = await operator.post("/imports", `${SOUND}\n`.repeat(100));
      expect([status, body.detail]).toEqual([413, expect.stringContaining("10,000 bytes")]);
    });
  },
  { env: { SIGNALBOX_MAX_BODY_BYTES: "1000", SIGNALBOX_MAX_IMPORT_BYTES: "10000", SIGNALBOX_MAX_STEPS: "2" } },
);
