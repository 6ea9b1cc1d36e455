// All that stands beside the board.

import { $, $$, make, percent, say, write } from "./text.js";

export const COLORS = ["black", "white"];
const browsed = new Set();
const other = (color) => COLORS[1 - COLORS.indexOf(color)];

export function fillSeats(select, offer, game, chosen) {
  const { seats } = offer.games[game];
  const names = seats.map((seat) => offer.bots[seat] ?? say(`seat.${seat}`));
  // A change would close a list that someone has open.
  if (`${names}` !== `${[...select.options].map((option) => option.textContent)}`) {
    select.replaceChildren(...seats.map((seat, i) => new Option(names[i], seat)));
  }
  if (select.value !== chosen) select.value = seats.includes(chosen) ? chosen : "easy";
}

// A key changes a closed list at once, and each player on the way would start to move.
// So a choice made by keys counts on Enter, or when the focus leaves.
export function chooseOnce(select, choose) {
  let isKeyed = false;
  const settle = () => {
    if (browsed.delete(select)) choose();
  };
  select.onkeydown = ({ key }) => {
    isKeyed = key !== "Enter";
    if (!isKeyed) settle();
  };
  select.onpointerdown = () => {
    isKeyed = false;
  };
  select.onchange = () => {
    browsed.add(select);
    if (!isKeyed) settle();
  };
  select.onblur = settle;
}

export function showPanel(state, offer, { hint, heat }) {
  showTitle(state.rules, offer);
  showStatus(state);
  showPlayers(state, offer);
  showCourse(state);
  showThoughts(state, heat);
  write($("#comments"), state.comments.join("\n\n"));
  write($("#report"), state.report ?? "");
  $("#comments").hidden = !state.comments.length;
  $("#report").hidden = !state.report;
  $("#restore").hidden = !state.can.restore;
  for (const button of $$("[data-format]"))
    button.disabled = !state.formats.includes(button.dataset.format);
  $("#hint").ariaPressed = hint;
  $("#heat").ariaPressed = heat;
  const enabled = {
    "#undo": state.can.undo,
    "#redo": state.ply < state.length,
    "#hint": !state.end,
    "#resign": state.can.play,
    "#first": state.ply > 0,
    "#back": state.ply > 0,
    "#forward": state.ply < state.length,
    "#last": state.ply < state.length,
  };
  // Not `disabled`, which would drop the keyboard's focus.
  for (const [id, on] of Object.entries(enabled)) $(id).ariaDisabled = !on;
}

function showTitle(rules, offer) {
  const options = offer.games[rules.game].options.filter((name) => rules[name]);
  document.title = say(rules.game);
  write($("#title"), say(rules.game));
  write(
    $("#rules"),
    [`${rules.width}×${rules.height}`, ...options.map((name) => say(`option.${name}`))].join(" · "),
  );
}

function showStatus(state) {
  const { end, turn, thinking, last, cells, can, players, rules, report } = state;
  let title = say(thinking ? "thinking" : "toMove", say(turn));
  let detail = last
    ? say("lastMove", say(last.color), cells[last.cell].vertex)
    : say(`about.${rules.game}`);
  if (end) {
    title = end.winner
      ? say("wins", say(end.winner))
      : say(end.reason === "draw" ? "draw" : "ended");
    detail =
      end.winner || end.reason === "draw"
        ? say(`end.${end.reason}`, end.winner && say(other(end.winner)))
        : "";
    if (end.move && end.winner) detail = say("end.move", say(other(end.winner)), end.move);
  }
  if (report && (!end || end.reason === "error"))
    detail += ` ${report.trim().split("\n").at(-1).slice(0, 120)}`;
  write($("#status-title"), title);
  write($("#status-detail"), detail);
  $("#status").classList.toggle("ended", Boolean(end));
  $("#status").classList.toggle("thinking", thinking);
  $("#status-stone").className = `chip ${end ? (end.winner ?? "both") : turn}`;
  // One button for both, so that it keeps the keyboard's focus.
  const canPause = thinking && COLORS.every((color) => players[color].seat !== "human");
  $("#toggle").hidden = !canPause && !can.resume;
  write($("#toggle"), say(thinking ? "pause" : state.ply < state.length ? "resumeHere" : "resume"));
}

function showPlayers({ players, rules, turn, end, seconds }, offer) {
  for (const color of COLORS) {
    const { seat, name, legal } = players[color];
    const row = $(`#${color}`);
    write($(".name", row), name ? say("named", say(color), name) : say(color));
    write($(".legal b", row), `${legal}`);
    const select = $("select", row);
    if (!browsed.has(select)) fillSeats(select, offer, rules.game, seat);
    row.classList.toggle("to-move", !end && color === turn);
  }
  $("#seconds-row").hidden = COLORS.every((color) => players[color].seat !== "full");
  const input = $("#seconds");
  [input.min, input.max] = offer.seconds;
  if (document.activeElement !== input) input.value = seconds;
}

function showCourse({ ply, length, values, analysis }) {
  const value = values[ply];
  const leader = say(value >= 0 ? "black" : "white");
  let outlook = value === null ? "" : say("ahead", leader, percent((1 + Math.abs(value)) / 2));
  if (analysis?.proven) outlook = value ? say("proven", leader) : say("draw");
  write($("#place"), say("place", ply, length));
  write($("#outlook"), outlook);
  Object.assign($("#slider"), { max: length, value: ply });

  const x = (i) => i / Math.max(length, 1);
  const known = values.flatMap((each, i) => (each === null ? [] : [[x(i), -each]]));
  const line = known.length ? `M${known.join("L")}` : "";
  $("#graph .value").setAttribute("d", line);
  $("#graph .area").setAttribute("d", line && `${line}V0H${known[0][0]}Z`);
  $("#graph .cursor").setAttribute("d", `M${x(ply)} -2V2`);
}

function showThoughts({ analysis, cells }, heat) {
  const rows = (analysis?.candidates ?? []).map(({ cell, value, share }, i) => {
    const chance = `${i && analysis.bounds ? "≤ " : ""}${percent((1 + value) / 2)}`;
    const row = make("tr");
    row.append(
      make("td", `${i + 1}. ${cells[cell].vertex}`),
      make("td", chance),
      make("td", percent(share)),
    );
    return row;
  });
  $("#thoughts").hidden = !heat;
  $("#candidates").replaceChildren(...rows);
  write($("#line"), rows.length ? say("line", analysis.line.join(" ")) : "");
}
