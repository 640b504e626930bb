/** For intervals of 95%. */
export const Z = 1.96;

export function wilson(passed: number, trials: number): [number, number] {
  const centre = (passed + (Z * Z) / 2) / (trials + Z * Z);
  const spread = (Z * Math.sqrt((passed * (trials - passed)) / trials + (Z * Z) / 4)) / (trials + Z * Z);
  return [Math.max(0, centre - spread), Math.min(1, centre + spread)];
}
