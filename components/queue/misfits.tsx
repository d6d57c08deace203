import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Misfit } from "@/lib/contract/incidents";
import { Notice } from "../ui/notice";
import { Batched } from "../ui/section";
import { Line, Text } from "../values/text";
import { ItemLink, type Selection } from "./item-link";

/** One that a bulk action did not fit. */
export interface NamedMisfit extends Selection {
  goal: string;
  message: string;
}

export function nameMisfits(
  kind: Selection["kind"],
  failed: Misfit[],
  goals: Iterable<[id: string, goal: string]>,
): NamedMisfit[] {
  const known = new Map(goals);
  return failed.map(({ id, message }) => ({ kind, id, message, goal: known.get(id) ?? id }));
}

export function Misfits({ title, misfits }: { title: string; misfits: NamedMisfit[] }): ReactNode {
  return (
    <Notice role="alert" tone="warn" icon={TriangleAlert} title={title}>
      <ul aria-label="Did not fit" className="max-h-48 overflow-y-auto">
        <Batched items={misfits}>
          {(misfit) => (
            <li key={misfit.id} className="py-0.5">
              <ItemLink to={misfit} className="link">
                <Line>{misfit.goal}</Line>
              </ItemLink>
              : <Text>{misfit.message}</Text>
            </li>
          )}
        </Batched>
      </ul>
    </Notice>
  );
}
