"use client";

import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { useMe } from "../api/me";
import { Empty } from "../ui/empty";
import { PageHeader } from "../ui/page-header";
import { Pane } from "../ui/pane";
import { Agents } from "./agents";
import { FailureModes } from "./failure-modes";
import { Group } from "./group";
import { People } from "./people";
import { TwoPersonRule } from "./two-person-rule";

export function AdminPage(): ReactNode {
  const { actor, model } = useMe();
  return (
    <>
      <PageHeader title="Admin" />
      {actor.role === "admin" ? (
        <Pane label="Settings">
          <People />
          <Agents />
          <TwoPersonRule />
          <FailureModes />
          <Group title="Model" about="It drafts patches and writes reports. The validator checks all that it says.">
            <p className="card px-3 py-2.5">
              {model ?? (
                <>
                  None is set. To have any sentence understood, start the server with{" "}
                  <code className="text-xs">OPENAI_API_KEY</code>, or with{" "}
                  <code className="text-xs">OPENAI_BASE_URL</code> and <code className="text-xs">SIGNALBOX_MODEL</code>.
                </>
              )}
            </p>
          </Group>
        </Pane>
      ) : (
        <Empty icon={Lock} title="This page is for admins" />
      )}
    </>
  );
}
