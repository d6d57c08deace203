import type { Metadata } from "next";

export const metadata: Metadata = { title: "Admin" };

export { Overview as default } from "@/components/admin/overview";
