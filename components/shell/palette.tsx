import { Bookmark, ChevronRight, Inbox, Keyboard, Monitor, Moon, OctagonPause, Play, Sun } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import type { Page } from "@/lib/contract/common";
import type { QueueView } from "@/lib/contract/team";
import { mayDecide } from "@/lib/core/actor";
import type { Stop } from "@/lib/core/policy/stop";
import { SECTIONS } from "../admin/sections";
import { useMe } from "../api/me";
import { useLive } from "../api/queries";
import { withParams } from "../api/request";
import { Picker, type Option } from "../ui/picker";
import { preference, setPreference } from "../ui/preferences";
import { KeyCaps } from "./key-caps";
import { pagesFor, seesAdmin } from "./pages";
import { addressOf, useSavedViews } from "./saved-views";
import { useStops } from "./stop-banner";
import { ANYWHERE, useListedShortcuts } from "./use-listed-shortcuts";
import { useSearch, type Place } from "./use-search";

const THEMES = [
  { theme: "light", label: "Light", icon: Sun },
  { theme: "dark", label: "Dark", icon: Moon },
  { theme: "system", label: "As the system has it", icon: Monitor },
];
const SHELL_KEYS: Record<string, Option["icon"]> = { "!": OctagonPause, "?": Keyboard };

export function Palette({ onLift, onClose }: { onLift: (stop: Stop) => void; onClose: () => void }): ReactNode {
  const { actor } = useMe();
  const router = useRouter();
  const [text, setText] = useState("");
  const search = useSearch(text);
  const views = useSavedViews();
  const stops = useStops();
  const shortcuts = useListedShortcuts();
  const queues = useLive<Page<QueueView>>("/queues").data?.data ?? [];

  // A command may move the focus or open a dialog, so it runs once the palette has handed the focus back.
  const afterClosing = (run: () => void) => (): void => {
    flushSync(onClose);
    setTimeout(run);
  };
  const opening = ({ href, ...place }: Place): Option => ({ ...place, choose: afterClosing(() => router.push(href)) });

  // Pages come first, so that Enter on an empty palette decides nothing.
  const options: Option[] = [
    ...pagesFor(actor).map(({ key, ...page }) =>
      opening({ ...page, group: "Go to", hint: <Keys keys={["g", key]} inTurn /> }),
    ),
    ...shortcuts.map(({ key, label, group, run }) => ({
      group,
      label,
      icon: SHELL_KEYS[key] ?? ChevronRight,
      hint: <Keys keys={[key]} />,
      choose: afterClosing(run),
    })),
    ...(mayDecide(actor) ? stops : []).map((stop) => ({
      group: ANYWHERE,
      label: `Lift the stop on ${stop.tool ?? "every run"}`,
      icon: Play,
      choose: afterClosing(() => onLift(stop)),
    })),
    ...views.map((view) => opening({ group: "Saved views", label: view.name, icon: Bookmark, href: addressOf(view) })),
    ...(queues.length > 1 ? queues : []).map(({ name, escalations, patches }) =>
      opening({
        group: "Queues",
        label: name,
        icon: Inbox,
        hint: `${(escalations + patches).toLocaleString("en")} waiting`,
        href: withParams("/", { queue: name }),
      }),
    ),
    ...(seesAdmin(actor) ? Object.values(SECTIONS) : []).map((section) => opening({ ...section, group: "Admin" })),
    ...THEMES.map(({ theme, ...look }) => ({
      ...look,
      group: "Theme",
      checked: preference("theme") === theme,
      choose: afterClosing(() => setPreference("theme", theme)),
    })),
  ];

  return (
    // The picker keeps its text to itself, but React's events rise out of its portal.
    <div hidden onChange={({ target }) => target instanceof HTMLInputElement && setText(target.value.trim())}>
      <Picker
        title="Search and commands"
        placeholder="A page, a command, an incident, a run, or an id…"
        options={options}
        fromText={() => search.places.map(opening)}
        action={{ isPending: false, error: search.error }}
        onClose={onClose}
      />
    </div>
  );
}

function Keys(props: Parameters<typeof KeyCaps>[0]): ReactNode {
  return (
    <span aria-hidden className="flex max-md:hidden">
      <KeyCaps {...props} />
    </span>
  );
}
