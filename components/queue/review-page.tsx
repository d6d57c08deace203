"use client";

import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Empty } from "../ui/empty";
import { Snippet } from "../ui/snippet";
import { useReviewItems } from "./items";
import { Triage } from "./triage";

const GATED_TOOL = `{ name: "refund", effect: "financial", requires_approval: true }`;

export function ReviewPage(): ReactNode {
  return (
    <Triage
      title="Review"
      list={useReviewItems()}
      empty={
        <Empty icon={ShieldCheck} title="Nothing waits for a reviewer">
          <p>High-risk patches come here, and so do gated calls that move money or delete.</p>
          <Snippet label="Gate every call of a tool">{GATED_TOOL}</Snippet>
        </Empty>
      }
    />
  );
}
