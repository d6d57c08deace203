"use client";

import { CircleAlert, CircleCheck, Play, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import type { ModelStatus, ModelTest } from "@/lib/contract/model";
import { useAction, useLive } from "../api/queries";
import { post } from "../api/request";
import { Button } from "../ui/button";
import { Loading } from "../ui/loading";
import { ErrorNotice, Notice } from "../ui/notice";
import { Facts } from "../ui/section";
import { Snippet } from "../ui/snippet";
import { Ago, duration } from "../ui/time";
import { Text } from "../values/text";
import { Blank, Group, Sheet } from "./group";
import { useIsAdmin } from "./use-is-admin";

const OWN_ENDPOINT = "OPENAI_BASE_URL=http://localhost:11434/v1\nSIGNALBOX_MODEL=NAME_OF_A_MODEL";

export function ModelPage(): ReactNode {
  const status = useLive<ModelStatus>("/model");
  const test = useAction(() => post<ModelTest>("/model/test"));
  const { model, last_day: day } = status.data ?? {};
  return (
    <Sheet label="Model">
      <Group
        title="Model"
        about="It drafts patches, judges outputs and writes reports. Code checks all that it says."
        action={
          useIsAdmin() &&
          model && (
            <Button icon={Play} busy={test.isPending} onClick={() => test.mutate()}>
              Test the model
            </Button>
          )
        }
      >
        <ErrorNotice error={test.error} />
        {test.data && <Result test={test.data} />}
        {!day && <Loading query={status} />}
        {model && day && (
          <div className="card p-4">
            <Facts
              facts={{
                Name: <Text>{model.name}</Text>,
                Endpoint: <Text>{model.endpoint}</Text>,
                Key: model.has_key ? "Set" : "None",
                "Time limit": `${model.timeout_s} s for each call`,
                "Last 24 hours":
                  day.tries === 0 ? "Not asked" : `${day.valid} of ${day.tries} tries gave a valid reply`,
                "Last asked": day.last_at && <Ago at={day.last_at} />,
              }}
            />
          </div>
        )}
        {model === null && (
          <>
            <Blank icon={Sparkles} title="No model is set">
              <p>
                Everything works without one, but sentences must be short commands, and success criteria are not judged.
                To set one, put either of these in the server’s environment or its .env file, and restart it.
              </p>
            </Blank>
            <Snippet label="OpenAI">OPENAI_API_KEY=YOUR_KEY</Snippet>
            <Snippet label="Any endpoint that speaks Chat Completions, such as Ollama">{OWN_ENDPOINT}</Snippet>
          </>
        )}
      </Group>
    </Sheet>
  );
}

function Result({ test: { problem, duration_ms } }: { test: ModelTest }): ReactNode {
  if (!problem) {
    return (
      <Notice role="status" tone="good" icon={CircleCheck} title={`The model answered in ${duration(duration_ms)}.`} />
    );
  }
  return (
    <Notice role="alert" tone="bad" icon={CircleAlert} title="The test failed">
      <p>
        <Text>{problem.message}</Text>
      </p>
    </Notice>
  );
}
