// What a lesson's level says of its pattern. Each must fit the message on a phone.

export const LESSONS = new Map([
  ["single", "A number with all its mines found makes the rest safe. One with just enough hidden squares makes them all mines."],
  ["1-1", "Two 1s share two squares. If one has no others, its mine is there, so the other 1's own squares are safe."],
  ["1-2", "A 1 and a 2 share two squares, which hold one mine at most. So the 2's own square is a mine."],
  ["1-2-1", "Where 1, 2, 1 run along a wall, the mines lie beside the 1s, and the square beside the 2 is safe."],
  ["1-2-2-1", "Where 1, 2, 2, 1 run along a wall, the mines lie beside the 2s, and the squares beside the 1s are safe."],
  ["1-1r", "Take the mines that you know from each number. A 2 or a 3 may then be a 1, and part of a 1-1."],
  ["1-2r", "Take the mines that you know from each number. A 2-3 or a 2-2 may then be a 1-2."],
  ["hole", "Two numbers can share two squares that are not side by side. Compare them as you would along a wall."],
  ["triangle", "Two numbers can share three squares or more. What one puts there limits the other's own squares."],
  ["three", "Where no two numbers settle a square, three may. See what two of them leave for the third."],
  ["chain", "Suppose that a square is a mine, and follow it from number to number. If one breaks, that square is safe."],
  ["count", "Near the end, look at the mines left. Only some ways to fit the numbers use exactly that many."],
]);
