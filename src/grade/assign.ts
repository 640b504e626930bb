/**
 * The pairing of rows with columns that has the greatest total gain, by the Hungarian method in cubic time.
 * Gives each row's column, or -1. A pair that gains nothing is not made.
 */
export function bestAssignment(gains: readonly (readonly number[])[]): number[] {
  const rows = gains.length;
  const width = Math.max(rows, gains[0]?.length ?? 0);
  const gainOf = (row: number, column: number): number => Math.max(0, gains[row]?.[column] ?? 0);
  const newColumn = (index: number): Column => ({ index, row: -1, potential: 0, slack: 0, visited: false });
  const columns = Array.from({ length: width }, (_, index) => newColumn(index));
  const rowPotential = new Array<number>(rows).fill(0);

  for (let row = 0; row < rows; row++) {
    const start = { ...newColumn(-1), row };
    for (const column of columns) Object.assign(column, { slack: Number.POSITIVE_INFINITY, visited: false });
    let current = start;
    while (current.row >= 0) {
      current.visited = true;
      let next = current;
      let step = Number.POSITIVE_INFINITY;
      for (const column of columns) {
        if (column.visited) continue;
        const reduced = -gainOf(current.row, column.index) - (rowPotential[current.row] ?? 0) - column.potential;
        if (reduced < column.slack) [column.slack, column.from] = [reduced, current];
        if (column.slack < step) [step, next] = [column.slack, column];
      }
      for (const column of [start, ...columns]) {
        if (column.visited) {
          rowPotential[column.row] = (rowPotential[column.row] ?? 0) + step;
          column.potential -= step;
        } else column.slack -= step;
      }
      current = next;
    }
    for (; current.from; current = current.from) current.row = current.from.row;
  }

  const paired = new Array<number>(rows).fill(-1);
  for (const { row, index } of columns) if (row >= 0 && gainOf(row, index) > 0) paired[row] = index;
  return paired;
}

interface Column {
  index: number;
  row: number;
  potential: number;
  slack: number;
  visited: boolean;
  from?: Column;
}
