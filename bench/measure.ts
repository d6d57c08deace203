export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** The figure should stay under this. */
  target?: number;
  /** The figure should reach this. */
  least?: number;
}

export function percentile(samples: readonly number[], share: number): number {
  return samples.toSorted((left, right) => left - right)[Math.ceil(samples.length * share) - 1] ?? NaN;
}

/** The median and the 95th percentile, of which the target concerns the second. */
export function spread(name: string, samples: readonly number[], target?: number): Figure[] {
  return [
    { name: `${name}, median`, value: percentile(samples, 0.5), unit: "ms" },
    { name: `${name}, p95`, value: percentile(samples, 0.95), unit: "ms", target },
  ];
}
