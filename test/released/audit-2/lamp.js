const DUSK = 18.50;

export const isLit = (hour) => (hour + 1) * 2 > DUSK;
export const colour = 'red';
export const run = (clock) => isLit(clock.hour);
