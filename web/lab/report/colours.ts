/** Each lane has one colour, for its bodies, lines and legend. They stay distinct under colour blindness. */
const LANE_PALETTE = [
  { name: "orange", hex: "#ffa23e" },
  { name: "blue", hex: "#4cb8ff" },
  { name: "pink", hex: "#f08ad2" },
  { name: "green", hex: "#4fe0a8" },
  { name: "yellow", hex: "#f0e442" },
  { name: "red", hex: "#ff6f59" },
  { name: "violet", hex: "#a89bff" },
  { name: "grey", hex: "#d0d6e4" },
] as const;

export const LANE_COLOURS = LANE_PALETTE.map(({ hex }) => hex);
export const LANE_COLOUR_NAMES = LANE_PALETTE.map(({ name }) => name);

export const EXACT_COLOUR = "#e8ecf6";
