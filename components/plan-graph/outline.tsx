import clsx from "clsx";
import { ChevronsUpDown } from "lucide-react";
import { useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { decisionPoints } from "@/lib/core/plan/graph";
import { clip, count, listOf } from "@/lib/core/text";
import { Button } from "../ui/button";
import { TEXT } from "../ui/tone";
import { Line, Text } from "../values/text";
import { firstInFold, type Picture } from "./folds";
import { stepOfInterest, titleOf, type GraphStep } from "./graph-step";
import { inOrder, linksInto, type Link } from "./links";

const PAGE = 60;
const DEEPEST_INDENT = 4;

/** What each kind of link says of the step that it leads to. The order of an open run's calls is that of the list. */
const SAYS: Partial<Record<Link["kind"], string>> = {
  spread: "Gets a doubtful output from",
  left: "Was left, back to",
  taken: "Was taken instead, at",
  branch: "Is chosen at",
  data: "Reads from",
  order: "Runs after",
};

interface OutlineProps {
  picture: Picture;
  open: boolean;
  /** Lists these steps alone. */
  only: ReadonlySet<string> | undefined;
  selectedId: string | undefined;
  onSelect: (id: string) => void;
  onUnfold: (id: string) => void;
}

/** The graph in words, for a phone or a screen reader: each step after those that it needs, a branch set in. */
export function Outline({ picture, open, only, selectedId, onSelect, onUnfold }: OutlineProps): ReactNode {
  const { ids, byId, into, depths } = useMemo(() => arrange(picture), [picture]);
  const listed = useMemo(() => (only ? ids.filter((id) => only.has(id)) : ids), [ids, only]);
  const [focusId] = useState(() => stepOfInterest(picture.steps, open)?.definition.id);
  const currentId = selectedId ?? focusId;
  const around = (id: string | undefined): Range => {
    const start = Math.max(0, listed.indexOf(id ?? "") - PAGE / 2);
    return { start, end: start + PAGE, id };
  };
  const [range, setRange] = useState(() => around(currentId));
  if (selectedId !== undefined && range.id !== selectedId) {
    const at = listed.indexOf(selectedId);
    setRange(at >= range.start && at < range.end ? { ...range, id: selectedId } : around(selectedId));
  }
  const start = range.start < listed.length ? range.start : 0;
  const later = listed.length - range.end;

  const list = useRef<HTMLOListElement>(null);
  useEffect(() => void list.current?.querySelector("[data-current]")?.scrollIntoView({ block: "nearest" }), [range.id]);

  function say(step: GraphStep): string[] {
    const { id, branch, branches } = step.definition;
    const links = into.get(id) ?? [];
    const names = (kind: string): string[] =>
      links.flatMap((link) => {
        const other = link.kind === kind && byId.get(link.from);
        return other ? clip(titleOf(other.definition, open), 60) : [];
      });
    return [
      step.note,
      branches && `Decides between ${listOf(branches.map((name) => clip(name, 60)))}`,
      branch && `In branch ${clip(branch, 60)}`,
      ...Object.entries(SAYS).map(([kind, words]) => names(kind).length > 0 && `${words} ${listOf(names(kind), 4)}`),
    ].flatMap((words) => words || []);
  }

  function press(id: string): void {
    const first = firstInFold(id);
    if (first === undefined) return onSelect(id);
    onUnfold(first);
    requestAnimationFrame(() => list.current?.querySelectorAll("button")[listed.indexOf(id) - start]?.focus());
  }

  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      {listed.length === 0 && <p className="p-4 text-muted">No step matches.</p>}
      {start > 0 && (
        <Button className="m-3" onClick={() => setRange({ ...range, start: Math.max(0, start - PAGE) })}>
          Show earlier ({count(start, "step")})
        </Button>
      )}
      <ol ref={list} aria-label="Steps" start={start + 1}>
        {listed.slice(start, range.end).map((id) => {
          const step = byId.get(id);
          return (
            step && (
              <Row
                key={id}
                step={step}
                title={titleOf(step.definition, open)}
                facts={say(step)}
                depth={Math.min(DEEPEST_INDENT, depths.get(id) ?? 0)}
                current={id === range.id}
                selected={id === selectedId}
                onPress={() => press(id)}
              />
            )
          );
        })}
      </ol>
      {later > 0 && (
        <Button className="m-3" onClick={() => setRange({ ...range, end: range.end + PAGE })}>
          Show later ({count(later, "step")})
        </Button>
      )}
    </div>
  );
}

/** The part of the list that is drawn, and the step that it was drawn for. */
interface Range {
  start: number;
  end: number;
  id: string | undefined;
}

interface Arrangement {
  ids: readonly string[];
  byId: Map<string, GraphStep>;
  into: ReadonlyMap<string, Link[]>;
  /** How many decision points each step is under. */
  depths: Map<string, number>;
}

function arrange({ steps, links }: Picture): Arrangement {
  const byId = new Map(steps.map((step) => [step.definition.id, step]));
  const ids = inOrder([...byId.keys()], links);
  const deciders = decisionPoints(steps.map((step) => step.definition));
  const depths = new Map<string, number>();
  for (const id of ids) {
    const decider = deciders.get(byId.get(id)?.definition.branch ?? "");
    if (decider !== undefined) depths.set(id, (depths.get(decider) ?? 0) + 1);
  }
  return { ids, byId, into: linksInto(links), depths };
}

interface RowProps {
  step: GraphStep;
  title: string;
  facts: string[];
  depth: number;
  current: boolean;
  selected: boolean;
  onPress: () => void;
}

function Row({ step, title, facts, depth, current, selected, onPress }: RowProps): ReactNode {
  const { definition, look, caption, weight, folded } = step;
  return (
    <li
      data-current={current || undefined}
      className={clsx("relative flex scroll-my-16 border-b px-4", selected ? "bg-accent-soft" : "hover:bg-canvas")}
    >
      {Array.from({ length: depth }, (_, level) => (
        <span key={level} className="ml-2 w-3.5 shrink-0 border-l border-dashed border-edge" />
      ))}
      <div className="min-w-0 flex-1 py-2">
        <button
          type="button"
          {...(folded ? { "aria-expanded": false } : { "aria-pressed": selected })}
          onClick={onPress}
          className="flex min-h-6 w-full items-center gap-2.5 after:absolute after:inset-0"
        >
          <look.icon className={TEXT[look.tone]} />
          <span
            className={clsx("min-w-0 font-medium *:block *:truncate", weight === "struck" && "text-muted line-through")}
          >
            <Line>{title}</Line>
          </span>{" "}
          {folded && <ChevronsUpDown className="size-3.5 text-muted" />}
          {definition.tool !== undefined && definition.tool !== title && (
            <code className="min-w-0 flex-1 truncate text-left text-xs text-muted max-sm:hidden">
              <Line>{definition.tool}</Line>
            </code>
          )}{" "}
          <span className={clsx("ml-auto shrink-0 text-xs font-medium", TEXT[look.tone])}>{caption}</span>
        </button>
        {facts.length > 0 && (
          <p className="pl-6.5 text-xs text-muted">
            {facts.map((fact, index) => (
              <span key={index}>
                {index > 0 && " · "}
                <Text>{clip(fact, 300)}</Text>
              </span>
            ))}
          </p>
        )}
      </div>
    </li>
  );
}
