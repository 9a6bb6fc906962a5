// The colours of proto/picture/colours.h, for what is drawn over its pictures.

export const BLOCKED = '#1b2232';
export const NETWORK = '#6a8cc4';
export const OBSTACLE = '#f2b544';
export const LINK = '#a855f7';
export const PATH = '#ff4d36';
export const START = '#12b76a';
export const RACERS = ['#ff4d36', '#ffb020', '#ffffff', '#ff5fc4', '#2563eb', '#111827', '#a855f7', '#00e0ff'];
