import type { UseMutationResult } from "@tanstack/react-query";
import type { Me } from "@/lib/contract/access";
import type { CheckSettings } from "@/lib/core/check/failure-mode";
import { useAction } from "../api/queries";
import { get, request } from "../api/request";

type Edit = (settings: CheckSettings) => CheckSettings;

/** The settings are sent whole, so an edit starts from a fresh copy: the page's may lack another admin's change. */
export function useCheckSettings(onDone?: () => void): UseMutationResult<unknown, Error, Edit> {
  return useAction(async (edit: Edit) => {
    const { policy } = await get<Me>("/me");
    return request("PUT", "/api/v1/policy", { checks: edit(policy.checks), if_version: policy.version });
  }, onDone);
}
