import type { Metadata } from "next";

export const metadata: Metadata = { title: "Admin" };

export { AdminPage as default } from "@/components/admin/admin-page";
