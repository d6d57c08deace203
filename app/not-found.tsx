import { Signpost } from "lucide-react";
import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";
import { Empty } from "@/components/ui/empty";
import { Link } from "@/components/ui/link";

export default function NotFound(): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col items-center gap-6 px-4 pt-[14dvh] pb-8">
      <Logo />
      <h1 className="sr-only">Not found</h1>
      <div className="card w-full rounded-xl shadow-sm">
        <Empty icon={Signpost} title="There is no page at this address">
          <p>The link may be mistyped, or cut short.</p>
          <Link href="/" className="link font-medium">
            Go to the queue
          </Link>
        </Empty>
      </div>
    </main>
  );
}
