import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { SideEffect } from "@/lib/core/patch/patch";
import { Batched } from "../ui/section";
import { Text } from "../values/text";

export function SideEffects({ effects }: { effects: SideEffect[] }): ReactNode {
  if (effects.length === 0) return "No side effect that has happened is touched.";
  return (
    <ul className="space-y-1">
      <Batched items={effects}>
        {(effect, index) => (
          <li key={index} className={effect.undone_by === null ? "flex gap-1.5 font-medium text-bad" : undefined}>
            {effect.undone_by === null && <TriangleAlert className="mt-0.5" />}
            <Text>{effect.text}</Text>
          </li>
        )}
      </Batched>
    </ul>
  );
}
