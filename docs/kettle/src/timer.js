export function keepWarmMinutes() {
  return 20;
}
