// The language, and the only way that text gets into the page: never as markup.

import { WORDS } from "./words.js";

const LANGUAGES = ["en", "zh-Hans"];
const wanted = navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag)) ?? "en";
let language = Number(sessionStorage.getItem("language") ?? /^zh/i.test(wanted));

export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

export function say(key, ...values) {
  return WORDS[key][language].replace(/\{(\d)\}/g, (_, i) => values[i]);
}

// Writing the same text again would make a screen reader repeat it.
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function make(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

export const percent = (share) => `${Math.round(100 * share)}%`;

export function translate() {
  document.documentElement.lang = LANGUAGES[language];
  for (const element of $$("[data-text]")) write(element, say(element.dataset.text));
  for (const element of $$("[data-label]")) element.ariaLabel = say(element.dataset.label);
}

export function switchLanguage() {
  language = 1 - language;
  sessionStorage.setItem("language", language);
  translate();
}
