import "./slider.css";
import { ChevronLeft, ChevronRight, Pause, Play, SkipBack, SkipForward, type LucideIcon } from "lucide-react";
import { useEffect, useEffectEvent, useState, type CSSProperties, type KeyboardEvent, type ReactNode } from "react";
import type { Timeline } from "@/lib/contract/replay";
import { Button } from "../ui/button";
import { useKeys, type Command } from "../ui/use-keys";
import { MomentLegend, MomentMarks } from "./moment-marks";

const BEAT_MS = 600;
/** A longer record is played several events at a time. */
const MOST_BEATS = 200;

interface TransportProps {
  timeline: Timeline;
  position: number;
  /** What happened at the position, once its scene is on screen. */
  shown: string | undefined;
  onMove: (seq: number) => void;
}

/** The slider, and the buttons and keys that move it. */
export function Transport({ timeline, position, shown, onMove }: TransportProps): ReactNode {
  const { last_seq: last, moments } = timeline;
  const [wantsPlay, setPlaying] = useState(false);
  const playing = wantsPlay && position < last;
  const arrived = shown !== undefined;
  const advance = useEffectEvent(() => onMove(position + Math.ceil(last / MOST_BEATS)));
  useEffect(() => {
    if (!playing || !arrived) return;
    const timer = setTimeout(advance, BEAT_MS);
    return () => clearTimeout(timer);
  }, [playing, arrived, position]);

  function moveTo(seq: number): void {
    setPlaying(false);
    onMove(seq);
  }

  function togglePlay(): void {
    if (position === last) onMove(1);
    setPlaying(!playing);
  }

  const move = (label: string, seq: number): Command => ({
    label,
    group: "Replay",
    repeats: true,
    run: () => moveTo(seq),
  });
  const commands = {
    K: move("Previous key moment", moments.findLast(({ seq }) => seq < position)?.seq ?? 1),
    k: move("Previous event", position - 1),
    p: { label: playing ? "Pause" : "Play", group: "Replay", run: togglePlay },
    j: move("Next event", position + 1),
    J: move("Next key moment", moments.find(({ seq }) => seq > position)?.seq ?? last),
  };
  useKeys(commands);

  // Shortcuts do not fire in a field, which the slider is.
  function onSliderKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(commands, event.key)) return;
    commands[event.key as keyof typeof commands].run();
  }

  const control = (key: keyof typeof commands, icon: LucideIcon): ReactNode => (
    <Button
      variant={key === "p" ? "primary" : "ghost"}
      icon={icon}
      aria-label={commands[key].label}
      title={`${commands[key].label} (${key === key.toLowerCase() ? "" : "Shift+"}${key.toUpperCase()})`}
      onClick={commands[key].run}
    />
  );
  const place = `Event ${position.toLocaleString("en")} of ${last.toLocaleString("en")}`;
  return (
    <div role="group" aria-label="Replay controls" className="shrink-0 border-t bg-canvas px-4 pt-2.5 pb-2">
      <MomentMarks timeline={timeline} />
      <input
        type="range"
        aria-label="Position in the run"
        aria-valuetext={place}
        min={1}
        max={last}
        value={position}
        onChange={(event) => moveTo(event.target.valueAsNumber)}
        onKeyDown={onSliderKey}
        style={{ "--played": (position - 1) / Math.max(1, last - 1) } as CSSProperties}
        className="replay-slider"
      />
      <div className="flex items-center justify-between gap-2 sm:grid sm:grid-cols-[1fr_auto_1fr] sm:*:last:justify-self-end">
        <p className="text-xs font-medium tabular-nums">{place}</p>
        <div className="flex gap-1">
          {control("K", SkipBack)}
          {control("k", ChevronLeft)}
          {control("p", playing ? Pause : Play)}
          {control("j", ChevronRight)}
          {control("J", SkipForward)}
        </div>
        <MomentLegend />
      </div>
      <p aria-live="polite" className="sr-only">
        {shown}
      </p>
    </div>
  );
}
