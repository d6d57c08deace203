export { AdminFrame as default } from "@/components/admin/admin-frame";
