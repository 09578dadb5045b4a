import { element, onClicks, onKeys } from "../dom";

const SLIDE = { width: 1280, height: 720 };
const slides = [...document.querySelectorAll(".marpit > section")];
const notes = [...document.querySelectorAll("#notes > aside")];
const { classList, style } = document.body;
const isPresenter = location.search === "?presenter";
/** The other window of the pair. Messages pass between files on disk, where shared storage may not. */
let partner: Window | null = isPresenter ? window.opener : null;
let current = 0;
let shownAt = Date.now();

function show(index: number): void {
  const wanted = Math.max(0, Math.min(slides.length - 1, index));
  if (wanted !== current) shownAt = Date.now();
  current = wanted;
  slides.forEach((slide, each) => {
    slide.classList.toggle("current", each === current);
    slide.classList.toggle("upcoming", each === current + 1);
    notes[each].classList.toggle("current", each === current);
  });
  history.replaceState(null, "", `#${current + 1}`);
}

function go(index: number): void {
  show(index);
  partner?.postMessage({ slide: current }, "*");
}

function fit(): void {
  const share = isPresenter ? 0.6 : classList.contains("with-notes") ? 0.7 : 1;
  const scale = share * Math.min(innerWidth / SLIDE.width, innerHeight / SLIDE.height);
  style.setProperty("--scale", String(scale));
}

function tick(): void {
  const seconds = Math.floor((Date.now() - shownAt) / 1000);
  const elapsed = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const time = new Date().toLocaleTimeString([], { timeStyle: "short" });
  element("#clock").textContent = `${time} · slide ${current + 1} of ${slides.length}, shown for ${elapsed}`;
}

const slideInUrl = (): number => (parseInt(location.hash.slice(1)) || 1) - 1;
const next = (): void => go(current + 1);
const previous = (): void => go(current - 1);

function toggleNotes(): void {
  if (!isPresenter) classList.toggle("with-notes");
  fit();
}

function openPresenter(): void {
  if (!isPresenter) partner = open(`?presenter#${current + 1}`, "presenter", "width=1100,height=700");
}

function toggleFullScreen(): void {
  void (document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen());
}

onClicks({
  previous,
  next,
  "toggle-notes": toggleNotes,
  "open-presenter": openPresenter,
  "full-screen": toggleFullScreen,
});
onKeys({
  ...Object.fromEntries(["ArrowRight", "ArrowDown", "PageDown", " "].map((key) => [key, next])),
  ...Object.fromEntries(["ArrowLeft", "ArrowUp", "PageUp"].map((key) => [key, previous])),
  Home: () => go(0),
  End: () => go(slides.length),
  n: toggleNotes,
  p: openPresenter,
  f: toggleFullScreen,
  d: () => slides[current].querySelector<HTMLElement>('a[href*="demos/"]')?.click(),
});
addEventListener("message", ({ source, data }) => {
  // After a reload, the audience's window knows the presenter's only by its messages.
  if (source !== partner && (source as Window | null)?.opener !== window) return;
  partner = source as Window;
  if (Number.isInteger(data?.slide)) show(data.slide);
});
addEventListener("hashchange", () => go(slideInUrl()));
addEventListener("resize", fit);

// A demo or a lab opens beside the deck, which keeps its place.
for (const link of document.querySelectorAll("section a, aside a")) link.setAttribute("target", "_blank");
classList.toggle("presenter", isPresenter);
if (isPresenter) setInterval(tick, 500);
show(slideInUrl());
fit();
