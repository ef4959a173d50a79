// The menu that downloads a result in each format.

import { LONG_SILENCE_MS, send } from "../api.js";
import { h } from "../dom.js";
import { saveAs } from "../download.js";
import { icon } from "../icons.js";
import { action, toast } from "../widgets.js";

const FORMATS = {
  json: ["JSON", "The whole result"],
  csv: ["CSV", "A row for each marker"],
  vtt: ["WebVTT", "Chapters for web players"],
  ffmetadata: ["FFmetadata", "Chapters for FFmpeg"],
  edl: ["EDL", "What Kodi should skip"],
  "jellyfin-edl": ["Jellyfin EDL", "Segments for Jellyfin"],
  srt: ["SRT", "Subtitles of what is said"],
  "subtitles-vtt": ["Subtitle WebVTT", "Subtitles for web players"],
  otio: ["OpenTimelineIO", "A timeline for editors"],
  rekognition: ["Rekognition", "As Amazon's segments"],
  html: ["HTML", "One page to share"],
  "source-csv": ["Source CSV", "From the file's own timecode"],
  "source-otio": ["Source OpenTimelineIO", "From the file's own timecode"],
};
const SUBTITLES = ["srt", "subtitles-vtt"];

export function exportMenu(job, formats, draft) {
  const item = (format) => {
    const [name, use] = FORMATS[format] ?? [format, ""];
    const onclick = action(async () => {
      await download(job, format);
      menu.hidePopover();
      if (draft.unsaved) toast("The export leaves out your unsaved changes.", "warn");
    });
    return h("button.quiet", { onclick }, name, " ", h("small", use));
  };
  const onbeforetoggle = () => {
    const { bottom, right } = button.getBoundingClientRect();
    menu.style.top = `${bottom + scrollY + 6}px`;
    menu.style.setProperty("--right", `${right}px`);
  };
  const offered = formats
    // With no start timecode, these would only repeat the plain formats.
    .filter((name) => job.video.start_timecode || !name.startsWith("source-"))
    .filter((name) => job.pipelines.includes("speech") || !SUBTITLES.includes(name));
  const menu = h("div.menu", { id: "exports", popover: true, onbeforetoggle }, offered.map(item));
  const button = h("button", { popovertarget: "exports" }, icon("download"), "Export");
  return [button, menu];
}

async function download(job, format) {
  const response = await send("GET", `jobs/${job.id}/result?format=${format}`, {
    silenceMs: LONG_SILENCE_MS,
  });
  const named = response.headers.get("Content-Disposition")?.split("''")[1];
  const name = named ? decodeURIComponent(named) : `${job.name.replace(/\.[^.]*$/, "")}.${format}`;
  saveAs(await response.blob(), name);
}
