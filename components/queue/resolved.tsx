import { AlarmClock, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Escalation } from "@/lib/core/escalation/escalation";
import { Link } from "../ui/link";
import { Notice } from "../ui/notice";
import { Ago } from "../ui/time";
import { Text } from "../values/text";
import { Value } from "../values/value";
import { outcomeOf } from "./actions";

export function Resolved({ escalation }: { escalation: Escalation }): ReactNode {
  const { resolution, expired, answer } = escalation;
  if (!resolution) return null;
  const { action, by, at, note, patch_id } = resolution;
  return (
    <Notice
      role="status"
      tone={expired ? "warn" : "good"}
      icon={expired ? AlarmClock : CircleCheck}
      title={
        <>
          {outcomeOf(action, escalation)} · {expired ? "its deadline passed" : by.name}, <Ago at={at} />
        </>
      }
    >
      {action === "answer" && <Value value={answer} />}
      {note && (
        <p>
          <Text>{`“${note}”`}</Text>
        </p>
      )}
      {patch_id && (
        <Link className="link block w-fit" href={`/patches/${patch_id}`}>
          See the patch
        </Link>
      )}
    </Notice>
  );
}
