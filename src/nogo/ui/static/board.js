// The board: a grid of buttons, and the line under it that explains the point in view.

import { make, say, write } from "./text.js";

// On a smaller point a finger may miss, so the first tap only aims.
const SURE_TAP_PIXELS = 30;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class BoardView {
  #cells = [];
  #shape = "";
  #aim = null;
  #armed = null;

  constructor(element, caption, onPlay) {
    this.element = element;
    this.caption = caption;
    this.onPlay = onPlay;
    const indexOf = (event) => this.#cells.indexOf(event.target.closest("button"));
    const lookAt = (event) => this.#look(indexOf(event));
    element.addEventListener("pointermove", (e) => e.pointerType === "touch" || lookAt(e));
    element.addEventListener("pointerleave", (e) => e.pointerType === "touch" || this.#look(-1));
    element.addEventListener("focusin", lookAt);
    element.addEventListener("focusout", () => this.#look(-1));
    element.addEventListener("pointerdown", (event) => {
      this.isTouch = event.pointerType === "touch";
    });
    element.addEventListener("click", (event) => this.#click(indexOf(event), event));
    element.addEventListener("keydown", (event) => this.#key(indexOf(event), event));
  }

  show(state, { hint, heat }) {
    if (state.revision !== this.state?.revision) this.#armed = null;
    this.state = state;
    const { width, height, holes } = state.rules;
    if (this.#shape !== `${width} ${height} ${holes}`) this.#build();
    this.#shape = `${width} ${height} ${holes}`;
    const candidates = state.analysis?.candidates ?? [];
    this.hinted = hint ? candidates[0]?.cell : undefined;
    this.element.dataset.turn = state.turn;
    this.element.classList.toggle("playable", state.can.play);
    const most = Math.max(...candidates.map(({ share }) => share));
    state.cells.forEach((cell, i) => {
      const button = this.#cells[i];
      const rank = heat ? candidates.findIndex((candidate) => candidate.cell === i) : -1;
      button.dataset.stone = cell.stone ?? "";
      button.dataset.illegal = cell.illegal ?? "";
      button.classList.toggle("last", state.last?.cell === i);
      button.classList.toggle("five", state.five.includes(i));
      button.classList.toggle("hinted", this.hinted === i);
      button.classList.toggle("hot", rank >= 0);
      if (rank >= 0)
        button.style.setProperty("--heat", rank ? (candidates[rank].share / most) ** 0.5 : 1);
      write(button.firstChild, rank >= 0 ? `${rank + 1}` : "");
      const label = cell.stone ? say(`stone.${cell.stone}`, cell.vertex) : cell.vertex;
      button.ariaLabel = state.last?.cell === i ? say("isLast", label) : label;
    });
    this.#explain();
  }

  #build() {
    const { rules, cells, columns } = this.state;
    const { width, height } = rules;
    const isPoint = (x, y) =>
      x >= 0 && x < width && cells[y * width + x] && cells[y * width + x].illegal !== "off_board";
    const label = (text) => Object.assign(make("span", text, "label"), { ariaHidden: "true" });
    const letters = () => [label(""), ...columns.map(label), label("")];
    const rows = [];
    this.#cells = [];
    for (let y = 0; y < height; y++) {
      const row = Object.assign(make("div"), { role: "row" });
      row.append(label(`${height - y}`));
      for (let x = 0; x < width; x++) {
        const button = Object.assign(make("button"), {
          type: "button",
          role: "gridcell",
          tabIndex: -1,
        });
        button.dataset.vertex = cells[y * width + x].vertex;
        for (const [key, [dx, dy]] of Object.entries(ARROWS)) {
          const side = key.slice("Arrow".length).toLowerCase();
          button.classList.toggle(side, Boolean(isPoint(x, y) && isPoint(x + dx, y + dy)));
        }
        button.append(make("span"));
        row.append(button);
        this.#cells.push(button);
      }
      row.append(label(`${height - y}`));
      rows.push(row);
    }
    const centre = this.#cells[Math.floor(height / 2) * width + Math.floor(width / 2)];
    const hadFocus = this.element.contains(document.activeElement);
    centre.tabIndex = 0;
    this.#aim = null;
    this.element.style.setProperty("--columns", width);
    this.element.style.setProperty("--rows", height);
    this.element.replaceChildren(...letters(), ...rows, ...letters());
    if (hadFocus) centre.focus();
  }

  #look(index) {
    const aim = index < 0 ? null : index;
    if (aim === this.#aim) return;
    this.#aim = aim;
    this.#explain();
  }

  #explain() {
    const { cells, turn, end } = this.state;
    const cell = cells[this.#aim];
    this.#cells.forEach((button, i) => {
      button.classList.toggle("aimed", i === this.#aim);
      button.classList.toggle("doomed", Boolean(cell?.group?.includes(i)));
    });
    const isForbidden = Boolean(cell?.group) || cell?.illegal === "center_opening";
    const reason = cell?.illegal ?? (end && "game_over");
    let text = cell ? say(`point.${reason}`, cell.vertex, say(turn)) : "";
    if (cell && this.#armed === this.#aim) text = say("tapAgain", cell.vertex);
    else if (!isForbidden && this.hinted !== undefined)
      text = say("hinted", cells[this.hinted].vertex);
    this.caption.classList.toggle("illegal", isForbidden);
    write(this.caption, text);
  }

  #click(index, event) {
    if (index < 0) return;
    const isPlayable = this.state.can.play && !this.state.cells[index].illegal;
    const isUnsure =
      this.isTouch && event.detail > 0 && this.#cells[index].offsetWidth < SURE_TAP_PIXELS;
    const plays = isPlayable && (!isUnsure || this.#armed === index);
    this.#armed = isPlayable && !plays ? index : null;
    this.#aim = plays ? null : index;
    this.#explain();
    if (plays) this.onPlay(index);
  }

  #key(index, event) {
    if (index < 0 || !ARROWS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const { width, height } = this.state.rules;
    const [dx, dy] = ARROWS[event.key];
    const x = Math.min(Math.max((index % width) + dx, 0), width - 1);
    const y = Math.min(Math.max(Math.floor(index / width) + dy, 0), height - 1);
    this.#cells.forEach((button, i) => {
      button.tabIndex = i === y * width + x ? 0 : -1;
    });
    this.#cells[y * width + x].focus();
  }
}
