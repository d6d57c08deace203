"use client";

import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default function PageError({ error }: { error: Error }): ReactNode {
  return (
    <Empty icon={TriangleAlert} title="This page could not be drawn">
      <p>{error.message}</p>
      <Button onClick={() => location.reload()}>Reload</Button>
    </Empty>
  );
}
