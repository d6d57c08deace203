import type { Plan, Signalbox } from "../sdk/index";

/** A plan whose steps follow one another, and whose one tool does nothing. */
export function chainOf(size: number): Plan {
  const steps = Array.from({ length: size }, (_, index) => ({
    id: `s${index}`,
    tool: "nothing",
    depends_on: index === 0 ? [] : [`s${index - 1}`],
  }));
  return { goal: "Do nothing, step by step", tools: [{ name: "nothing" }], steps };
}

/** Runs a chain to its end. A step's time runs from the start of the tool before it, or else of the run, to its own. */
export async function timeChain(signalbox: Signalbox, size: number): Promise<number[]> {
  const times: number[] = [];
  let last = performance.now();
  function nothing(): object {
    times.push(performance.now() - last);
    last = performance.now();
    return { done: true };
  }
  const { status } = await (await signalbox.planRun(chainOf(size), { nothing })).execute();
  if (status !== "succeeded" || times.length !== size) throw new Error(`The run is ${status} at step ${times.length}`);
  return times;
}
