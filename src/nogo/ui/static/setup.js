// The form for a new game.

import { COLORS, fillSeats } from "./panel.js";
import { $, $$, make, say, write } from "./text.js";

const dialog = $("#setup");
const form = $("form", dialog);
const fields = form.elements;

export function openSetup(state, offer, start) {
  const choices = Object.keys(offer.games).map((game) => {
    const checked = game === state.rules.game;
    const radio = Object.assign(make("input"), {
      type: "radio",
      name: "game",
      value: game,
      checked,
    });
    radio.onchange = () => fill(checked ? state.rules : offer.games[game].rules, offer, seats());
    const label = make("label", say(game), "choice");
    label.prepend(radio);
    return label;
  });
  $("#games").replaceChildren(...choices);
  fill(
    state.rules,
    offer,
    Object.fromEntries(COLORS.map((color) => [color, state.players[color].seat])),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      await start({ rules: read(offer), ...seats(), seconds: state.seconds });
      dialog.close();
    } catch (fault) {
      write($(".fault", form), `${say(`error.${fault.code}`)} ${fault.message}`);
    }
  };
  dialog.showModal();
}

const seats = () => Object.fromEntries(COLORS.map((color) => [color, fields[color].value]));
const property = (input) => (input.type === "checkbox" ? "checked" : "value");

function fill(rules, offer, chosen) {
  const { sides, options } = offer.games[rules.game];
  for (const side of ["width", "height"]) {
    Object.assign(fields[side], { min: sides[0], max: sides[1], value: rules[side] });
  }
  // The height follows the width for as long as the board is square.
  let width = rules.width;
  fields.width.oninput = () => {
    if (fields.height.value === `${width}`) fields.height.value = fields.width.value;
    width = fields.width.value;
  };
  for (const label of $$("[data-option]", form)) {
    const input = $("input", label);
    label.hidden = !options.includes(input.name);
    input[property(input)] = rules[input.name] ?? "";
  }
  for (const color of COLORS) fillSeats(fields[color], offer, rules.game, chosen[color]);
  write($("#about"), say(`about.${rules.game}`));
  write($(".fault", form), "");
}

function read(offer) {
  const game = fields.game.value;
  const options = offer.games[game].options.map((name) => [
    name,
    fields[name][property(fields[name])],
  ]);
  const [width, height] = [fields.width.valueAsNumber, fields.height.valueAsNumber];
  return { game, width, height, ...Object.fromEntries(options) };
}
