import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** Next would fetch ahead for every link in view, three requests each, which hold up the page's own data. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
