import { Bell, Bot, History, LayoutGrid, Lock, Route, ScanSearch, ShieldCheck, Sparkles, Users } from "lucide-react";

export const SECTIONS = {
  overview: { href: "/admin", label: "Overview", icon: LayoutGrid, group: "" },
  people: { href: "/admin/people", label: "People", icon: Users, group: "Access" },
  agents: { href: "/admin/agents", label: "Agents", icon: Bot, group: "Access" },
  approvals: { href: "/admin/policy", label: "Approvals", icon: ShieldCheck, group: "Policy" },
  failureModes: { href: "/admin/failure-modes", label: "Failure modes", icon: ScanSearch, group: "Policy" },
  queues: { href: "/admin/queues", label: "Queues", icon: Route, group: "Policy" },
  privacy: { href: "/admin/privacy", label: "Privacy", icon: Lock, group: "Policy" },
  versions: { href: "/admin/versions", label: "Versions", icon: History, group: "Policy" },
  channels: { href: "/admin/channels", label: "Channels", icon: Bell, group: "Connections" },
  model: { href: "/admin/model", label: "Model", icon: Sparkles, group: "Connections" },
};
