// SHA-1, which masks a board's ID. A browser's own is missing over plain HTTP, as on a home network.

/** @param {number} word @param {number} by */
const turn = (word, by) => (word << by) | (word >>> (32 - by));

/** @param {number[]} bytes @returns {number[]} */
export function sha1(bytes) {
  const padded = new Uint8Array(64 * Math.ceil((bytes.length + 9) / 64));
  padded.set([...bytes, 0x80]);
  const data = new DataView(padded.buffer);
  data.setUint32(padded.length - 4, 8 * bytes.length);
  let state = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0];
  for (let block = 0; block < padded.length; block += 64) {
    const w = new Int32Array(80);
    let [a, b, c, d, e] = state;
    for (let t = 0; t < 80; t++) {
      w[t] = t < 16 ? data.getInt32(block + 4 * t) : turn(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
      const round = Math.floor(t / 20);
      const mixed = [(b & c) | (~b & d), b ^ c ^ d, (b & c) | (b & d) | (c & d), b ^ c ^ d][round];
      const constant = [0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6][round];
      [a, b, c, d, e] = [(turn(a, 5) + mixed + e + constant + w[t]) | 0, a, turn(b, 30), c, d];
    }
    state = [a, b, c, d, e].map((word, at) => (state[at] + word) | 0);
  }
  return state.flatMap((word) => [24, 16, 8, 0].map((shift) => (word >>> shift) & 255));
}
