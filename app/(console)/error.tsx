"use client";

import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default function PageError({ error }: { error: Error }): ReactNode {
  return (
    <Empty icon={TriangleAlert} title="This page could not be drawn">
      <p role="alert" className="max-h-40 max-w-full overflow-hidden">
        {error.message}
      </p>
      <p>What you were typing is kept.</p>
      <Button onClick={() => location.reload()}>Reload</Button>
    </Empty>
  );
}
