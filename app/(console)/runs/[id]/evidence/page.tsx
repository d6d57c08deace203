import type { Metadata } from "next";

export const metadata: Metadata = { title: "Evidence" };

export { EvidencePage as default } from "@/components/audit/evidence/evidence-page";
