import type { ReactNode } from "react";
import type { Actor } from "@/lib/core/actor";
import { clip } from "@/lib/core/text";
import { Line, Text } from "../values/text";
import type { Entry } from "./entry";
import { deedOf } from "./sentences";
import { wordsOf } from "./words";

export function Who({ actor }: { actor: Actor }): ReactNode {
  return (
    <>
      <span className="font-medium wrap-anywhere">
        <Line>{actor.name}</Line>
      </span>
      {actor.type === "user" && <span className="text-muted"> ({actor.role})</span>}
    </>
  );
}

export function Sentence({ entry }: { entry: Entry }): ReactNode {
  return (
    <>
      <Who actor={entry.event.actor} /> <Text>{deedOf(entry)}</Text>
    </>
  );
}

/** What was typed, noted or reported with the event, each cut to `length`. */
export function Words({ entry, length = Infinity }: { entry: Entry; length?: number }): ReactNode {
  return wordsOf(entry).map((words, index) => (
    <p key={index} className="border-l-2 border-edge/40 pl-2.5">
      <Text>{clip(words, length)}</Text>
    </p>
  ));
}
