import type { Metadata } from "next";

export const metadata: Metadata = { title: "Queue" };

export { QueuePage as default } from "@/components/queue/queue-page";
