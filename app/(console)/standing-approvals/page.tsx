import type { Metadata } from "next";

export const metadata: Metadata = { title: "Standing approvals" };

export { StandingApprovalsPage as default } from "@/components/review/standing-approvals-page";
