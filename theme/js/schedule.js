// When each recall question is next due. Each is stored under "stein-recall:1:<name>":
//   streak   how many times running it has been recalled when due
//   due      the day on which it returns, counted from 1970 in the reader's own time zone
//   at       when it was last answered, in milliseconds since 1970
import { read, write } from "./work.js";

const DAYS = [1, 3, 7, 21, 60, 180]; // for each streak
const key = (name) => `stein-recall:1:${name}`;

export const today = () => Math.floor((Date.now() / 60_000 - new Date().getTimezoneOffset()) / 1440);

// Days until it is due, or undefined for a question that has never been answered.
export function daysLeft(name) {
  const due = read(key(name))?.due;
  return Number.isFinite(due) ? due - today() : undefined;
}

export function record(name, right) {
  if (right && daysLeft(name) > 0) return;
  const streak = right ? (Number(read(key(name))?.streak) || 0) + 1 : 0;
  write(key(name), { streak, due: today() + (DAYS[streak] ?? DAYS.at(-1)), at: Date.now() });
}
