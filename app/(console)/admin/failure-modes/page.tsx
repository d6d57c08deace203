import type { Metadata } from "next";

export const metadata: Metadata = { title: "Failure modes" };

export { FailureModes as default } from "@/components/admin/failure-modes";
