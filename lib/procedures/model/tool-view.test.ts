import { expect, it } from "vitest";
import { instruct, scriptedCall } from "../../../test/support/language-kit";
import { TestRun } from "../../../test/support/run-kit";
import { Secrets } from "../../core/mask/secrets";
import { findRouteWithModel } from "../dead-end";
import { draftPatchWithModel } from "../plan-patch";

const properties = {
  payee_iban: { type: "string", enum: ["DE02120300000000202051"], description: "Where the money goes" },
  speed: { enum: ["overnight"] },
};
const tools = [{ name: "pay", effect: "read", input_schema: { type: "object", properties } }];
const steps = [
  { id: "how", branches: ["first", "second"] },
  ...["first", "second"].map((branch) => ({ id: branch, branch, tool: "pay" })),
];

it.each([
  ["plan-patch", (call, test) => draftPatchWithModel({ ...call, patch: instruct(test, "Pay again"), run: test.run })],
  ["dead-end", (call, test) => findRouteWithModel({ ...call, run: test.run, recovery: test.recovery })],
])("%s is not shown the values that a schema lists for a field that policy masks", async (prompt, ask) => {
  const test = new TestRun({ tools, steps });
  test.hasModel = true;
  test.fail(test.next()[0], { message: "Closed", retryable: false });
  const { call, endpoint } = await scriptedCall();
  endpoint.reply(prompt, ...Array(3).fill({ json: {} }));
  const secrets = new Secrets({ fields: ["*_iban"], tools: test.run.catalog.present, known: [] });

  await ask({ ...call, model: { ...call.model, secrets } }, test);

  expect(endpoint.requests[0].input).toContain("speed?: 'overnight'");
  expect(endpoint.requests[0].text).not.toContain("DE0212");
});
