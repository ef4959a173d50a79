import { svg } from "./dom.js";

const PATHS = {
  alert: "M12 4 3 19.5h18zM12 10v4.5M12 17v.01",
  back: "m14.5 6-6 6 6 6",
  check: "m5 12.5 4.5 4.5L19 7.5",
  chip: "M7 7h10v10H7zM10 3.5V7m4-3.5V7m-4 10v3.5m4-3.5v3.5M3.5 10H7m-3.5 4H7m10-4h3.5M17 14h3.5",
  close: "m6.5 6.5 11 11m0-11-11 11",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19.5h14",
  film: "M4 5h16v14H4zM8 5v14m8-14v14M4 9.7h4m-4 4.6h4m8-4.6h4m-4 4.6h4",
  fit: "M4 9V5h4m8 0h4v4m0 6v4h-4m-8 0H4v-4",
  forward: "m9.5 6 6 6-6 6",
  info: "M12 3.5a8.5 8.5 0 1 0 .01 0M12 11v5.5M12 8v.01",
  key: "M8 11.5a4 4 0 1 0 .01 0M11 12.5 19.5 4M16 7.5l3 3",
  minus: "M5 12h14",
  mute: "M4 9.5v5h3.5L12 18V6L7.5 9.5zM16 9.5l5 5m0-5-5 5",
  pause: "M8.5 5.5v13m7-13v13",
  pencil: "M4.5 19.5l1-4L16 5l3 3L8.5 18.5zM13.5 7.5l3 3",
  pin: "M7.5 4h9v5L12 13 7.5 9zM12 13v7",
  play: "M7.5 5v14l11-7z",
  plus: "M5 12h14m-7-7v14",
  retry: "M19 12a7 7 0 1 1-2.5-5.4M17.5 3v4.2h-4.2",
  search: "M10.5 4.5a6 6 0 1 0 .01 0M15 15l5 5",
  skip: "M6 6v12l9-6zM18.5 6v12",
  sound: "M4 9.5v5h3.5L12 18V6L7.5 9.5zM15.5 9a4 4 0 0 1 0 6M18 6.5a7.5 7.5 0 0 1 0 11",
  theme: "M19.5 14A8 8 0 1 1 10 4.5a6.8 6.8 0 0 0 9.5 9.5z",
  trash: "M4.5 7h15M9.5 7V4.5h5V7m-8 0 1 12.5h9l1-12.5",
  undo: "M9 5 4.5 9.5 9 14M4.5 9.5H14a5 5 0 0 1 0 10h-3",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M5 15v4.5h14V15",
  whole: "M3.5 6v12m17-12v12M7 12h10m-7.5-2.5L7 12l2.5 2.5m5-5L17 12l-2.5 2.5",
};

export function icon(name) {
  const path = svg("path", { d: PATHS[name] });
  return svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, path);
}
