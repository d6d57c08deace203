import { expect, test } from "vitest";
import type { RunView } from "@/lib/contract/runs";
import { Elements } from "./elements";
import { graphStepsOf } from "./graph-step";
import { layOut } from "./layout";
import { linksAmong } from "./link-marks";

test.each([10, 400])("one step's change gives one new node and no new edge, in a chain of %i", (size) => {
  const ids = Array.from({ length: size }, (_, n) => `s${n}`);
  const elements = new Elements();
  let layout;
  function draw(status: string) {
    const views = ids.map((id, n) => ({
      id,
      args: {},
      depends_on: ids.slice(Math.max(0, n - 1), n),
      status: n === 3 ? status : "pending",
    }));
    const steps = graphStepsOf({ steps: views, backtracks: [] } as unknown as RunView);
    const links = linksAmong(steps, false);
    layout ??= layOut(ids, links, "down");
    const view = { selectedId: undefined, matches: undefined, chosenLink: undefined, editable: true, open: false };
    const drawing = { ...view, steps, links, layout, direction: "down" as const };
    return [...elements.nodesOf(drawing), ...elements.edgesOf(drawing)];
  }
  const before = new Set(draw("pending"));
  expect(before.size).toBe(2 * size - 1);
  expect(draw("running").filter((element) => !before.has(element))).toMatchObject([{ id: "s3" }]);
});
