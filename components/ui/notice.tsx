import clsx from "clsx";
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { RequestError } from "../api/request";
import { Text } from "../values/text";
import { BORDER, FILL, TEXT, type Tone } from "./tone";

interface NoticeProps {
  tone: Tone;
  icon: LucideIcon;
  title: ReactNode;
  role?: "alert" | "status";
  children?: ReactNode;
}

export function Notice({ tone, icon: Icon, title, role, children }: NoticeProps): ReactNode {
  return (
    <div role={role} className={clsx("flex gap-2.5 rounded-lg border px-3 py-2.5", FILL[tone], BORDER[tone])}>
      <Icon className={clsx("mt-0.5", TEXT[tone])} />
      <div className="min-w-0 flex-1 space-y-1">
        <p className="font-medium">{title}</p>
        {children}
      </div>
    </div>
  );
}

/** Why a request failed, with every fault that the server named. */
export function ErrorNotice({ error }: { error: Error | null }): ReactNode {
  if (error === null) return null;
  const faults = error instanceof RequestError ? error.faults : [];
  if (faults.length < 2)
    return <Notice role="alert" tone="bad" icon={CircleAlert} title={<Text>{error.message}</Text>} />;
  return (
    <Notice role="alert" tone="bad" icon={CircleAlert} title={`${faults.length} things need mending`}>
      <ul className="list-disc pl-4">
        {faults.map((fault, index) => (
          <li key={index}>
            <Text>{fault.message}</Text>
          </li>
        ))}
      </ul>
    </Notice>
  );
}
