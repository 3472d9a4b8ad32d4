// The geometry of one outline, which need not be convex.

/** @typedef {readonly [x: number, y: number]} Point */

const TRIES = 24; // across and down, for a middle

/** @param {Point[]} corners */
const edgesOf = (corners) => corners.map((corner, at) => [corner, corners[(at + 1) % corners.length]]);

/** Its sign tells which way round the corners go. @param {Point[]} corners */
export const areaOf = (corners) => edgesOf(corners).reduce((sum, [[ax, ay], [bx, by]]) => sum + ax * by - bx * ay, 0) / 2;

/** Return the least and the most, across and then down. @param {Point[]} points */
export function boundsOf(points) {
  return [0, 1].map((axis) =>
    points.reduce(([least, most], point) => [Math.min(least, point[axis]), Math.max(most, point[axis])], [Infinity, -Infinity]),
  );
}

/** A ray from a point inside crosses an odd number of edges. @param {Point[]} corners @param {Point} point */
export function holds(corners, [x, y]) {
  let [inside, [ax, ay]] = [false, corners[corners.length - 1]];
  for (const [bx, by] of corners) {
    if (ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay)) inside = !inside;
    [ax, ay] = [bx, by];
  }
  return inside;
}

/** Return the middle and the radius of about the largest circle inside. @param {Point[]} corners */
export function circleIn(corners) {
  const mean = (/** @type {number} */ axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;
  const central = circleAt(corners, [mean(0), mean(1)]);
  const best = circlesIn(corners).reduce((most, other) => (other.radius > most.radius ? other : most));
  return best.radius > 1.1 * central.radius ? best : central;
}

/** Return the middles and the radius of about the largest two equal circles inside, the left one first.
 * @param {Point[]} corners @param {number} margin to keep from the edges */
export function twinsIn(corners, margin) {
  const circles = circlesIn(corners).flatMap(({ middle, radius }) => (radius > margin ? [{ middle, radius: radius - margin }] : []));
  let best = { middles: [corners[0], corners[0]], radius: 0 };
  for (const [at, one] of circles.entries()) {
    if (one.radius <= best.radius) continue;
    for (const other of circles.slice(at + 1)) {
      const apart = Math.hypot(one.middle[0] - other.middle[0], one.middle[1] - other.middle[1]);
      const radius = Math.min(one.radius, other.radius, apart / 2);
      // Rounding must not choose between pairs that are as good.
      if (radius > best.radius + 1e-6) best = { middles: [one.middle, other.middle], radius };
    }
  }
  return best;
}

/** Try middles all over an outline, column by column. @param {Point[]} corners */
function circlesIn(corners) {
  const [across, down] = boundsOf(corners).map(([least, most]) =>
    Array.from({ length: TRIES - 1 }, (_, at) => least + ((most - least) * (at + 1)) / TRIES),
  );
  return across.flatMap((x) => down.map((y) => circleAt(corners, [x, y])));
}

/** @param {Point[]} corners @param {Point} middle */
const circleAt = (corners, middle) => ({ middle, radius: holds(corners, middle) ? roomAt(corners, middle) : 0 });

/** Return how far a point is from the nearest edge. @param {Point[]} corners @param {Point} point */
function roomAt(corners, [x, y]) {
  const distances = edgesOf(corners).map(([[ax, ay], [bx, by]]) => {
    const [dx, dy] = [bx - ax, by - ay];
    const along = Math.max(0, Math.min(1, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy)));
    return Math.hypot(ax + along * dx - x, ay + along * dy - y);
  });
  return Math.min(...distances);
}

/** Return an SVG path just inside an outline, with round corners. It has only relative moves, so it
 * goes on from wherever the first corner is. @param {Point[]} corners @param {number} inset @param {number} round */
export function pathIn(corners, inset, round) {
  const inwards = inset * Math.sign(areaOf(corners));
  const edges = edgesOf(corners).map(([[ax, ay], [bx, by]]) => {
    const length = Math.hypot(bx - ax, by - ay);
    return [(bx - ax) / length, (by - ay) / length, Math.min(round, length / 3)];
  });
  let pen = corners[0];
  const from = (/** @type {number} */ x, /** @type {number} */ y) => `${(x - pen[0]).toFixed(4)} ${(y - pen[1]).toFixed(4)}`;
  const parts = corners.map(([cx, cy], at) => {
    const [[ux, uy, before], [vx, vy, after]] = [edges[(at || edges.length) - 1], edges[at]];
    const mitre = inwards / Math.max(1 + ux * vx + uy * vy, 0.1);
    const [x, y] = [cx - (uy + vy) * mitre, cy + (ux + vx) * mitre];
    const line = `${at ? "l" : "m"}${from(x - ux * before, y - uy * before)}`;
    pen = [x - ux * before, y - uy * before];
    const curve = `q${from(x, y)} ${from(x + vx * after, y + vy * after)}`;
    pen = [x + vx * after, y + vy * after];
    return line + curve;
  });
  return `${parts.join("")}z`;
}
