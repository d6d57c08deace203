/** What every engine is given. `workload.py` carries it out for the peers. */
export const WORKLOAD = { steps: 10, at_once: [1, 64], warm_up_s: 15, measure_s: 15, pauses: 50, pause_s: 0.1 };

export interface Measured {
  /** One for each of `at_once`. */
  loads: { steps_per_s: number; step_ms: number[] }[];
  /** From sending a person's decision to the start of the tool that waited for it. */
  resume_ms: number[];
  memory_mb: Record<string, number>;
}
