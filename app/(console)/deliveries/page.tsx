import type { Metadata } from "next";

export const metadata: Metadata = { title: "Deliveries" };

export { DeliveriesPage as default } from "@/components/deliveries/deliveries-page";
