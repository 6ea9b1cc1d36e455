// All that stands beside the board.

import { $, make, percent, say, write } from "./text.js";

export const COLORS = ["black", "white"];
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

export function showPanel(state, offer, { hint, heat }) {
  showTitle(state.rules, offer);
  showStatus(state);
  showPlayers(state, offer);
  showCourse(state);
  showThoughts(state, heat);
  write($("#comments"), state.comments.join("\n\n"));
  write($("#report"), state.report ?? "");
  $("#notes").hidden = !state.comments.length && !state.report;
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

function showStatus({ end, turn, thinking, last, cells, can, players, rules }) {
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
  }
  write($("#status-title"), title);
  write($("#status-detail"), detail);
  $("#status").classList.toggle("ended", Boolean(end));
  $("#status").classList.toggle("thinking", thinking);
  $("#status-stone").className = `chip ${end ? (end.winner ?? "both") : turn}`;
  $("#pause").hidden = !thinking || COLORS.some((color) => players[color].seat === "human");
  $("#resume").hidden = !can.resume;
}

function showPlayers({ players, rules, turn, end, seconds }, offer) {
  for (const color of COLORS) {
    const { seat, name, legal } = players[color];
    const row = $(`#${color}`);
    write($(".name", row), name ? say("named", say(color), name) : say(color));
    write($(".legal b", row), `${legal}`);
    fillSeats($("select", row), offer, rules.game, seat);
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
