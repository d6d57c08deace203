import { z } from "zod";
import type { ModelTest } from "../../contract/model";
import { Refusal } from "../../core/refusal";
import { connectModel } from "../../procedures/model";
import { readReply } from "../../procedures/model/read-reply";
import { strictSchemaOf } from "../../procedures/model/reply-schema";
import type { Services } from "../services";

const replySchema = z.object({ ready: z.boolean() });
const NOT_JSON = {
  code: "model_no_json",
  message: "The model answered, but not with the JSON that it was asked for. Set a model that follows a JSON schema.",
};

/** One small request, made as a procedure makes it. It holds nothing from any run. */
export async function testModel({ settings: { model }, inTurn }: Services, signal: AbortSignal): Promise<ModelTest> {
  if (!model) {
    const message = "No model is set. Start the server with OPENAI_API_KEY, or OPENAI_BASE_URL and SIGNALBOX_MODEL.";
    throw new Refusal("conflict", "no_model", message);
  }
  const started = performance.now();
  const { failure, reply } = await inTurn(connectModel(model)).complete({
    messages: [{ role: "user", content: 'Reply with this JSON object and nothing else: {"ready": true}' }],
    format: { name: "connection-test", schema: strictSchemaOf(replySchema) },
    signal,
  });
  const problem = failure ?? ("faults" in readReply(reply ?? "", replySchema) ? NOT_JSON : null);
  return {
    ok: problem === null,
    duration_ms: Math.round(performance.now() - started),
    problem: problem && { code: problem.code, message: problem.message },
  };
}
