"use client";

import { CircleCheck, History } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Page } from "@/lib/contract/common";
import type { PolicyVersion } from "@/lib/contract/policy";
import { DEFAULT_POLICY, type Policy } from "@/lib/core/policy";
import { useAction, useList } from "../../api/queries";
import { request } from "../../api/request";
import { Badge } from "../../ui/badge";
import { Button } from "../../ui/button";
import { FormDialog } from "../../ui/form-dialog";
import { Loading, LoadMore } from "../../ui/loading";
import { Time } from "../../ui/time";
import { toast } from "../../ui/toast";
import { Line } from "../../values/text";
import { Blank, Group, Sheet } from "../group";
import { useIsAdmin } from "../use-is-admin";
import { ChangeList } from "./change-list";
import { policyChanges } from "./policy-changes";

export function VersionsPage(): ReactNode {
  const isAdmin = useIsAdmin();
  const versions = useList<Page<PolicyVersion>>("/policy/versions", { limit: 25 });
  const [restoring, setRestoring] = useState<{ wanted: PolicyVersion; current: Policy } | null>(null);
  const all = versions.data ?? [];
  // The last one that is loaded has none before it to be compared with, until there are no more.
  const shown = versions.hasMore ? all.slice(0, -1) : all;
  return (
    <Sheet label="Versions">
      <Group
        title="Policy versions"
        about="Who changed what, and when. Every approval names the version that was in force."
      >
        {!versions.data && <Loading query={versions} />}
        {versions.data?.length === 0 && (
          <Blank icon={History} title="The policy has not been changed">
            <p>Each saved change to approvals, failure modes, queues or deadlines appears here, and can be restored.</p>
          </Blank>
        )}
        <ol aria-label="Versions" className="card divide-y empty:hidden">
          {shown.map((version, index) => (
            <li key={version.version} className="space-y-1 pt-1.5 pr-1.5 pb-3 pl-3">
              <div className="flex items-start gap-3">
                <p className="flex min-w-0 flex-1 flex-wrap gap-x-3 py-1.5 text-muted">
                  <span className="font-medium text-ink">Version {version.version}</span>
                  <span className="min-w-0 wrap-anywhere">
                    <Line>{version.by?.name ?? ""}</Line>
                  </span>
                  <Time at={version.at} />
                </p>
                {index === 0 && (
                  <span className="flex p-1.5">
                    <Badge look={{ label: "In force", tone: "good", icon: CircleCheck }} />
                  </span>
                )}
                {index > 0 && isAdmin && (
                  <Button
                    variant="ghost"
                    aria-label={`Restore version ${version.version}`}
                    onClick={() => setRestoring({ wanted: version, current: all[0] ?? version })}
                  >
                    Restore
                  </Button>
                )}
              </div>
              <ChangeList changes={policyChanges(all[index + 1] ?? DEFAULT_POLICY, version)} />
            </li>
          ))}
        </ol>
        <LoadMore list={versions} />
      </Group>
      {restoring && <RestoreDialog {...restoring} onClose={() => setRestoring(null)} />}
    </Sheet>
  );
}

function RestoreDialog(props: { wanted: PolicyVersion; current: Policy; onClose: () => void }): ReactNode {
  const { wanted, current, onClose } = props;
  const { at, by, ...policy } = wanted;
  const changes = policyChanges(current, policy);
  const restore = useAction(
    () => request<Policy>("PUT", "/api/v1/policy", { ...policy, if_version: current.version }),
    ({ version }) => {
      toast(`Version ${version} is in force`);
      onClose();
    },
  );
  return (
    <FormDialog
      title={`Restore version ${wanted.version}`}
      description={
        changes.length > 0
          ? "It is saved as a new version, with these changes."
          : "It has the same rules as the policy in force."
      }
      submitLabel="Restore"
      action={restore}
      onSubmit={() => restore.mutate()}
      onClose={onClose}
    >
      <ChangeList changes={changes} />
    </FormDialog>
  );
}
