import { Signpost } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Empty } from "@/components/ui/empty";

export default function NotFound(): ReactNode {
  return (
    <main className="flex h-dvh">
      <h1 className="sr-only">Not found</h1>
      <Empty icon={Signpost} title="There is no page at this address">
        <Link href="/" className="link">
          Go to the queue
        </Link>
      </Empty>
    </main>
  );
}
