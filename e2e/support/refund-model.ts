import { startScriptedModel } from "../../test/support/scripted-model";

function payBy(tool: string) {
  const operation = {
    operation: "MODIFY",
    target_step_id: "refund",
    new_step_definition: { tool },
    reason: "The card gateway is down",
  };
  return { json: { patch_operations: [operation] } };
}

/** A model for the refund of order 1042. Its first patch names a tool that the agent does not have. */
export async function startRefundModel() {
  const model = await startScriptedModel();
  model.reply("plan-patch", payBy("bank_transfer"), payBy("wire_transfer"));
  model.always("escalation-report", {
    json: {
      error_summary: "Each attempt failed at the card gateway.",
      state_at_failure: "The item is back in stock. The customer has not been paid.",
      blocking_issue: "The card gateway cannot reach NorthPay.",
      recommended_human_action: "Pay the customer by wire transfer.",
      urgency: "HIGH",
    },
  });
  return model;
}
