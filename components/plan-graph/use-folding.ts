import { useCallback, useMemo, useState } from "react";
import { folded, foldsOf, isQuiet, NO_FOLDS, type Folds, type Picture } from "./folds";

/** A plan up to this size is read at a glance, so it opens unfolded. */
const MOST_AT_A_GLANCE = 15;

export interface Folding {
  shown: Picture;
  folds: Folds;
  canFold: boolean;
  foldAll: () => void;
  unfoldAll: () => void;
  /** Opens the fold that holds this step. */
  unfold: (id: string) => void;
}

/**
 * Steps fold when the page opens and when a person asks, never as they finish. One that stirs again comes out of its
 * fold, but not while the picture must hold `still`.
 */
export function useFolding(picture: Picture, open: boolean, selectedId: string | undefined, still: boolean): Folding {
  const possible = useMemo(() => foldsOf(picture, () => true), [picture]);
  const allButSelected = (): Folds => foldsOf(picture, (id) => id !== selectedId);
  const [folds, setFolds] = useState(() =>
    picture.steps.length > MOST_AT_A_GLANCE && !picture.steps.every(isQuiet) ? allButSelected() : NO_FOLDS,
  );
  const shown = useMemo(() => folded(picture, folds, open), [picture, folds, open]);
  const inside = useMemo(() => new Set(folds.flat()), [folds]);
  const unfold = useCallback((id: string) => setFolds((before) => without(before, id)), []);

  if (selectedId !== undefined && inside.has(selectedId)) setFolds(without(folds, selectedId));
  else if (!still && shown.steps.some((step) => step.folded && step.weight === "strong"))
    setFolds(foldsOf(picture, (id) => inside.has(id)));

  return {
    shown,
    folds,
    canFold: possible.some((ids) => ids.some((id) => !inside.has(id) && id !== selectedId)),
    foldAll: () => setFolds(allButSelected()),
    unfoldAll: () => setFolds(NO_FOLDS),
    unfold,
  };
}

function without(folds: Folds, id: string): Folds {
  const others = folds.filter((ids) => !ids.includes(id));
  return others.length > 0 ? others : NO_FOLDS;
}
