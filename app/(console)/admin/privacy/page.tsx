import type { Metadata } from "next";

export const metadata: Metadata = { title: "Privacy" };

export { PrivacyPage as default } from "@/components/admin/privacy-page";
