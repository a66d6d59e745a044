// Numbers, times and names as people read them.

const LOCALE = "en";
const SIZES = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

export function count(number) {
  return number.toLocaleString(LOCALE);
}

export function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** With one decimal while that says something. */
export function rounded(number) {
  return number.toLocaleString(LOCALE, { maximumFractionDigits: number < 100 ? 1 : 0 });
}

export function size(bytes) {
  const power = Math.min(SIZES.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${rounded(Math.round(bytes) / 1024 ** power)} ${SIZES[power]}`;
}

export function duration(seconds) {
  const whole = Math.max(1, Math.round(seconds));
  const minutes = Math.round(whole / 60);
  if (whole < 90) {
    return `${whole} s`;
  }
  if (minutes < 60) {
    return `${minutes} min`;
  }
  return minutes < 48 * 60
    ? `${Math.floor(minutes / 60)} h ${minutes % 60} min`
    : plural(Math.round(minutes / (24 * 60)), "day");
}

/** In the browser's time zone, with the date unless it is today's. */
export function moment(instant) {
  const date = new Date(instant);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(LOCALE, { dateStyle: today ? undefined : "medium", timeStyle: "medium", hour12: false });
}

/** Spells out the characters that would hide in a name, or reorder it. */
export function visible(text) {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function capitalized(word) {
  return word[0].toUpperCase() + word.slice(1);
}
