import { findLocker } from "./lockers.js";

/** Counts a wrong code that was typed on a locker's keypad. */
export function countWrongCode(lockerId) {
  const locker = findLocker(lockerId);
  locker.wrongCodes += 1;
  return locker.wrongCodes;
}
