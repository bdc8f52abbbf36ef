export const lamp = {
  flashSeconds: 10,
  colour: "red",
};
