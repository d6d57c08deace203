import type { Metadata } from "next";

export const metadata: Metadata = { title: "Queues and deadlines" };

export { QueuesPage as default } from "@/components/admin/queues/queues-page";
