import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { request } from "../api/request";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { enter, Heading, NewPassword, valuesOf } from "./parts";

export function ResetPassword({ token }: { token: string }): ReactNode {
  const reset = useMutation({
    mutationFn: (values: object) => request("POST", "/api/auth/reset-password", { ...values, token }),
    onSuccess: enter,
  });
  return (
    <form className="space-y-4" onSubmit={(event) => reset.mutate(valuesOf(event))}>
      <Heading title="Choose a new password">It signs you in here, and out everywhere else.</Heading>
      <NewPassword />
      <ErrorNotice error={reset.error} />
      <Button type="submit" variant="primary" busy={reset.isPending} className="w-full">
        Save password
      </Button>
      {reset.error && (
        <a href="/sign-in" className="link block text-center">
          Back to sign-in
        </a>
      )}
    </form>
  );
}
