export const point = (playback, tool, x, y, vx, vy) => playback.recordPointer({ tool, x, y, vx, vy });
