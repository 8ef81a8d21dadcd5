/** One colour a lane, used for its bodies, lines and legend. They stay apart under colour blindness. */
export const LANE_COLOURS = [
  "#ffa23e",
  "#4cb8ff",
  "#f08ad2",
  "#4fe0a8",
  "#f0e442",
  "#ff6f59",
  "#a89bff",
  "#d0d6e4",
] as const;

export const EXACT_COLOUR = "#e8ecf6";
