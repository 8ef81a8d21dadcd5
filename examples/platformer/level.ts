// Metres, with y up.

export interface Platform {
  left: number;
  right: number;
  top: number;
}

export const PLATFORMS: Platform[] = [
  [-8, 14, 0],
  [6, 10, 2],
  [17, 27, 0],
  [22, 26, 2],
  [29, 33, 3],
  [36, 48, 0.5],
  [41, 45, 2.5],
  [51, 55, 1.5],
  [58, 72, 0],
].map(([left, right, top]) => ({ left, right, top }));

export const FLAG_X = 68;
export const PIT_Y = -8;
