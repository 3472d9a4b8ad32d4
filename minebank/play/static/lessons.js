// What a lesson's level says of its pattern. Each must fit the message on a phone.

export const LESSONS = new Map([
  ["single", "A number with all its mines found makes the rest safe. One with just enough hidden squares makes them all mines."],
  ["1-1", "A 1 touches just two hidden squares. A second 1 that touches both has its mine there too, so its other squares are safe."],
  ["1-2", "A 1 and a 2 share two squares, which hold one mine at most. So the 2's third square is a mine."],
  ["1-2-1", "Where 1, 2, 1 line a row of hidden squares, the mines lie beside the 1s, and the square beside the 2 is safe."],
  ["1-2-2-1", "Where 1, 2, 2, 1 line a row of hidden squares, the mines lie beside the 2s, and not beside the 1s."],
  ["1-1r", "Take the mines that you know from each number. A 2 or a 3 may then be a 1, and part of a 1-1."],
  ["1-2r", "Take the mines that you know from each number. A 2-3 or a 2-2 may then be a 1-2."],
  ["hole", "Two numbers can share two squares that are not side by side. Compare them as in a 1-1 or a 1-2."],
  ["triangle", "Two numbers can share three squares or more. What one puts there limits the rest of the other's squares."],
  ["three", "Where no two numbers settle a square, three may. See what two of them leave for the third."],
  ["chain", "Suppose that a square is safe, or a mine, and go from number to number. If one breaks, the opposite is true."],
  ["count", "Near the end, look at the mines left. Only some ways to fit the numbers use exactly that many."],
]);
