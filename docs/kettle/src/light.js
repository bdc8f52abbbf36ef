export function isLightOn(kettle) {
  return kettle.isHeating || kettle.isLifted;
}
