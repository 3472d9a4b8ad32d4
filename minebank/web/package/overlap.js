// Whether some outlines overlap. engine/grids/overlap.py explains the method.

/** Return the places of two that overlap, one place twice if it is flat or crosses itself, or none.
 * @param {import("./index.js").Square[][]} outlines */
export function crossedOrOverlapping(outlines) {
  const edges = [];
  for (const [cell, corners] of outlines.entries()) {
    const sides = corners.map((corner, at) => [...corner, ...corners[(at + 1) % corners.length]]);
    const area = sides.reduce((sum, [x, y, farX, farY]) => sum + x * farY - farX * y, 0);
    if (!area) return [cell, cell];
    for (const [x, y, farX, farY] of sides.filter((side) => side[1] !== side[3])) {
      const xAt = (/** @type {number} */ level) => (x * (farY - level) + farX * (level - y)) / (farY - y);
      edges.push({ cell, xAt, top: Math.min(y, farY), bottom: Math.max(y, farY), enters: Number(farY < y === area > 0) });
    }
  }
  const levels = [...new Set(edges.flatMap(({ top, bottom }) => [top, bottom]))].sort((a, b) => a - b);
  for (const [above, bottom] of levels.slice(1).entries()) {
    const top = levels[above];
    const band = edges
      .filter((edge) => edge.top <= top && edge.bottom >= bottom)
      .map(({ cell, enters, xAt }) => ({ cell, enters, high: xAt(top), low: xAt(bottom) }))
      .sort((a, b) => a.high - b.high || a.low - b.low || a.enters - b.enters);
    for (const [at, edge] of band.entries()) {
      const left = band[at - 1] ?? { ...edge, enters: 0 };
      if (edge.low < left.low || edge.enters === left.enters || (left.enters && edge.cell !== left.cell)) {
        return [left.cell, edge.cell].sort((a, b) => a - b);
      }
    }
  }
  return [];
}
