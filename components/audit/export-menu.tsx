import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { withParams, type Params } from "../api/request";
import { Button } from "../ui/button";
import { Menu, MenuItem, MenuLabel, MenuSeparator } from "../ui/menu";
import { useAudits } from "./use-audits";

export function ExportMenu({ filters }: { filters: Params }): ReactNode {
  const whole = { run_id: filters.run_id };
  if (!useAudits()) return null;
  return (
    <Menu
      trigger={
        <Button icon={Download}>
          <span className="max-sm:sr-only">Export</span>
        </Button>
      }
    >
      <MenuLabel>
        {filters.run_id ? "Every event of this run" : "Every event"}. Check it with{" "}
        <code>signalbox audit verify FILE</code>.
      </MenuLabel>
      <Export params={whole}>Whole record as JSON Lines</Export>
      <MenuSeparator />
      <MenuLabel>Only the events that the filters select</MenuLabel>
      <Export params={filters}>Selection as JSON Lines</Export>
      <Export params={{ ...filters, format: "csv" }}>Selection as CSV</Export>
      <MenuSeparator />
      <MenuLabel>Keep these elsewhere, to prove later that nothing was changed</MenuLabel>
      <MenuItem asChild>
        <a download href="/api/v1/audit/checkpoint">
          Signed checkpoint
        </a>
      </MenuItem>
      <MenuItem asChild>
        <a download href="/api/v1/audit/key">
          Public key
        </a>
      </MenuItem>
    </Menu>
  );
}

function Export({ params, children }: { params: Params; children: string }): ReactNode {
  return (
    <MenuItem asChild>
      <a download href={withParams("/api/v1/audit/export", params)}>
        {children}
      </a>
    </MenuItem>
  );
}
