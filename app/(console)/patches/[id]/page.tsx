import type { Metadata } from "next";

export const metadata: Metadata = { title: "Patch" };

export { PatchPage as default } from "@/components/patch/patch-page";
