"use client";

import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { PageHeader } from "../ui/page-header";
import { PatchPane } from "./patch-pane";

export function PatchPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  return (
    <>
      <PageHeader title="Patch" />
      <PatchPane key={id} id={id} />
    </>
  );
}
