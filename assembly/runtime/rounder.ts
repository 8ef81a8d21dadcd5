/** 1.5 × 2²³. Added to a number, it leaves the nearest whole one in the low bits. */
export const ROUNDER = 12582912;
