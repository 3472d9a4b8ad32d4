// Any board but a plain one. One SVG has the faces of the cells, and each cell's element stands on its face.

/** @import { Layout, Place } from "./outlines.js" */
/** @import { Point } from "./polygons.js" */
/** @import { Square } from "./types.js" */
import { make } from "./dom.js";
import { holds, twinsIn } from "./polygons.js";

const RIM = 0.06; // of a cell, which its edge takes
const RINGS = ["cursor-near", "pointer-near", "cursor-self"];

/** @template {keyof SVGElementTagNameMap} Tag @param {Tag} tag @param {Record<string, string>} attributes */
function shapeOf(tag, attributes) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

export class Faces {
  #places;
  /** @type {Map<HTMLElement, {faces: SVGPathElement[], copies: HTMLElement[], path: string, place: Place}>} */
  #parts = new Map();
  #rings = new Map(RINGS.map((name) => [name, shapeOf("path", { class: name })]));
  #cellAt;

  /** Put the cells in their places. @param {Layout} layout @param {(square: Square) => HTMLElement} cellAt */
  constructor({ size, places }, cellAt) {
    this.size = size;
    this.#places = places;
    this.#cellAt = cellAt;
    const svg = shapeOf("svg", { viewBox: `0 0 ${size[0]} ${size[1]}` });
    /** What lies under the cells. It is only for the eye. */
    this.element = make("div", { className: "faces", ariaHidden: "true" });
    this.element.append(svg);
    for (const place of places) {
      const cell = cellAt(place.square);
      const parts = this.#parts.get(cell) ?? { faces: [], copies: [], path: "", place };
      const face = svg.appendChild(shapeOf("path", { d: place.path, class: place.isCopy ? "face copy" : "face" }));
      parts.faces.push(face);
      parts.path += place.path;
      if (place.isCopy) parts.copies.push(this.element.appendChild(make("div")));
      this.#stand(place.isCopy ? parts.copies[parts.copies.length - 1] : cell, place);
      this.#parts.set(cell, parts);
    }
    svg.append(...this.#rings.values());
  }

  /** Return the cell whose outline holds a point, given in shares of the board's size. @param {Point} point */
  cellUnder([x, y]) {
    const place = this.#places.find(({ corners }) => holds(corners, [x * this.size[0], y * this.size[1]]));
    return place ? this.#cellAt(place.square) : null;
  }

  /** @param {HTMLElement} cell */
  copiesOf(cell) {
    return this.#parts.get(cell)?.copies ?? [];
  }

  /** Make a cell's face and its copies look as it does. @param {HTMLElement} cell */
  follow(cell) {
    const { faces = [], copies = [], place } = this.#parts.get(cell) ?? {};
    const { mark, proof, letter } = cell.dataset;
    if (letter && place && !cell.style.getPropertyValue("--half-room")) this.#divide([cell, ...copies], place);
    for (const part of [...faces, ...copies]) {
      for (const [name, value] of Object.entries({ mark, proof, letter, look: cell.className })) {
        if (value) part.dataset[name] = value;
        else delete part.dataset[name];
      }
    }
    for (const copy of copies) {
      copy.className = cell.className;
      copy.replaceChildren(...cell.cloneNode(true).childNodes);
    }
  }

  /** Draw one of the rings around these cells, and no others. @param {string} name @param {HTMLElement[]} cells */
  ring(name, cells) {
    this.#rings.get(name)?.setAttribute("d", cells.map((cell) => this.#parts.get(cell)?.path).join(""));
  }

  /** Find room in a cell for a letter beside what it shows. @param {HTMLElement[]} elements @param {Place} place */
  #divide(elements, { corners, middle, room }) {
    const { middles: [letter, shown], radius } = twinsIn(corners, Math.min(RIM, room / 8));
    /** @type {(from: Point, to: Point) => string} */
    const way = (from, to) => to.map((at, axis) => `calc(var(--square) * ${(at - from[axis]).toFixed(3)})`).join(" ");
    for (const { style } of elements) {
      style.setProperty("--half-room", (2 * radius).toFixed(3));
      style.setProperty("--aside", way(middle, shown));
      style.setProperty("--to-letter", way(shown, letter));
    }
  }

  /** @param {HTMLElement} element @param {Place} place */
  #stand(element, { middle, room }) {
    const [left, top] = middle.map((at, axis) => `${(100 * at) / this.size[axis]}%`);
    Object.assign(element.style, { left, top });
    element.style.setProperty("--room", room.toFixed(3));
  }
}
