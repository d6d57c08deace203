export function table(head: string[], body: (string | number)[][]): string {
  const rows = [head, ...body.map((row) => row.map(String))];
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

export function share(value: number): string {
  return Number.isNaN(value) ? "-" : value.toFixed(3);
}
