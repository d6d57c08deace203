import type { Metadata } from "next";

export const metadata: Metadata = { title: "Model" };

export { ModelPage as default } from "@/components/admin/model-page";
