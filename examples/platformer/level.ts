// The level. Distances are in metres, and y points up.

export interface Platform {
  left: number;
  right: number;
  top: number;
}

export const PLATFORMS: Platform[] = [
  { left: -8, right: 14, top: 0 },
  { left: 6, right: 10, top: 2 },
  { left: 17, right: 27, top: 0 },
  { left: 22, right: 26, top: 2 },
  { left: 29, right: 33, top: 3 },
  { left: 36, right: 48, top: 0.5 },
  { left: 41, right: 45, top: 2.5 },
  { left: 51, right: 55, top: 1.5 },
  { left: 58, right: 72, top: 0 },
];

export const FLAG_X = 68;
/** A player who falls below this height respawns. */
export const PIT_Y = -8;
