import type { Metadata } from "next";

export const metadata: Metadata = { title: "Policy versions" };

export { VersionsPage as default } from "@/components/admin/policy/versions-page";
