"use strict";

const element = (id) => document.getElementById(id);
const canvas = element("picture"), slider = element("frame");
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

// What is on the canvas, and what is wanted there.
let shown = null, orbit = null, frame, playing = null;

// A wish goes out only when the last has its picture, so that a drag never starves the renderer.
let wishes = 0, isAwaiting = false, isOutdated = false;

function wish() {
  element("name").hidden = true;
  element("reset").disabled = !orbit;
  isOutdated = isAwaiting;
  if (isAwaiting) return;
  isAwaiting = shown !== null;
  const body = {number: ++wishes, frame, pass: element("pass").value || undefined, denoise: element("denoise").checked};
  fetch("wish", {method: "POST", body: JSON.stringify({...body, ...orbit})})
    .then((response) => { isAwaiting &&= response.ok; }, () => { isAwaiting = false; });
}

function goTo(number) {
  if (!shown) return;
  const count = shown.last - shown.first + 1;
  slider.value = frame = shown.first + (((number - shown.first) % count) + count) % count;
  wish();
}

// Playing keeps the shot's own speed, and skips the frames that there is no time for.
function playOn() {
  if (!playing) return;
  const due = playing.from + Math.floor((performance.now() - playing.since) / 1000 * shown.fps);
  if (!isAwaiting && due !== playing.last) goTo(playing.last = due);
  requestAnimationFrame(playOn);
}

function setPlaying(plays) {
  playing = plays && shown ? {from: Number(slider.value), since: performance.now()} : null;
  element("play").textContent = playing ? "Pause" : "Play";
  playOn();
}

function showError(text) {
  element("error").hidden = !text;
  element("error").textContent = text;
}

function showNews(news) {
  document.title = element("title").textContent = news.title;
  showError(news.error);
  const warnings = element("warnings"), count = news.warnings.length;
  warnings.hidden = count === 0;
  warnings.firstChild.textContent = count === 1 ? "1 warning" : `${count} warnings`;
  warnings.lastChild.textContent = news.warnings.join("\n");
  const menu = element("pass"), chosen = menu.value;
  if ([...menu.options].slice(1).map((option) => option.value).join() !== news.passes.join()) {
    menu.replaceChildren(menu.options[0], ...news.passes.map((name) => new Option(name, name)));
    menu.value = news.passes.includes(chosen) ? chosen : "";
  }
  if (!news.can_denoise) Object.assign(element("denoise"), {checked: false, disabled: true});
}

async function showPicture(latest) {
  const bitmap = await createImageBitmap(await (await fetch("picture")).blob());
  Object.assign(canvas, {width: bitmap.width, height: bitmap.height});
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  canvas.style.setProperty("--aspect", latest.width / latest.height);
  shown = latest;
  Object.assign(slider, {min: shown.first, max: shown.last, disabled: shown.first === shown.last});
  element("play").disabled = slider.disabled;
  if (slider.disabled) setPlaying(false);
  element("time").textContent = `frame ${shown.frame}, ${shown.time.toFixed(3)} s`;
  element("status").textContent = shown.coarse ? "preview" :
    `${shown.samples} of ${shown.most_samples} samples${shown.denoised ? ", denoised" : ""}, ${shown.seconds.toFixed(1)} s`;
  const rounded = (key, value) => typeof value === "number" ? Number(value.toPrecision(6)) : value;
  element("camera").textContent = `"camera": ${JSON.stringify(shown.camera, rounded).replace(/[,:]/g, "$& ")}`;
}

// All tabs share one view, and an edit may take a frame away, so the controls follow the picture.
function adoptView() {
  wishes = shown.wish;
  slider.value = frame = shown.frame;
  orbit = shown.orbits ? {look_from: shown.camera.look_from, look_at: shown.camera.look_at} : null;
  element("reset").disabled = !orbit;
  element("pass").value = shown.pass;
  element("denoise").checked = shown.denoises && !element("denoise").disabled;
}

// A browser has only a few connections for all its tabs, so a hidden one does not hold any while it waits.
async function newsAfter(version) {
  if (document.hidden) await pause(250);
  return (await fetch(document.hidden ? "news" : `news?after=${version}`)).json();
}

async function listen() {
  for (let version = 0; ; ) {
    try {
      const news = await newsAfter(version);
      showNews(news);
      if (news.shown && news.version !== version) await showPicture(news.shown);
      version = news.version;
      const isAnswered = shown?.wish >= wishes;
      if (!news.error && !isAnswered) continue;
      isAwaiting = false;
      if (isOutdated) wish();
      else if (isAnswered) adoptView();
    } catch {
      showError("smear view has stopped.");
      await pause(1000);
    }
  }
}

const plus = (a, b, times = 1) => a.map((x, i) => x + b[i] * times);

// Turns the camera about what is at the picture's centre, or shifts both across it, by shares of the picture's height.
function moveCamera({turn = [0, 0], shift = [0, 0], zoom = 1}) {
  if (!shown) return;
  if (!orbit) {
    const {look_from, look_at} = shown.camera, sight = plus(look_at, look_from, -1);
    orbit = {look_from, look_at: plus(look_from, sight, shown.pivot / Math.hypot(...sight))};
  }
  const toYUp = ([a, b, c]) => shown.z_up ? [a, c, -b] : [a, b, c], fromYUp = ([a, b, c]) => shown.z_up ? [a, -c, b] : [a, b, c];
  const [x, y, z] = toYUp(plus(orbit.look_from, orbit.look_at, -1)), distance = Math.hypot(x, y, z);
  const around = Math.atan2(x, z) - 3 * turn[0];
  const above = Math.max(-1.55, Math.min(1.55, Math.asin(y / distance) + 3 * turn[1]));
  const [sine, cosine] = [Math.sin(around), Math.cos(around)];
  const back = fromYUp([sine * Math.cos(above), Math.sin(above), cosine * Math.cos(above)]);
  const up = fromYUp([-sine * Math.sin(above), Math.cos(above), -cosine * Math.sin(above)]);
  const height = shown.camera.ortho_height ?? 2 * distance * Math.tan(shown.camera.vfov * Math.PI / 360);
  const look_at = plus(plus(orbit.look_at, fromYUp([cosine, 0, -sine]), -shift[0] * height), up, shift[1] * height);
  orbit = {look_from: plus(look_at, back, distance * zoom), look_at};
  wish();
}

async function nameObject(event) {
  const box = canvas.getBoundingClientRect();
  const place = `x=${(event.clientX - box.left) / box.width}&y=${(event.clientY - box.top) / box.height}`;
  const picked = await (await fetch(`pick?${place}`)).json();
  if (!picked) return;
  const textContent = Object.entries(picked.names).find(([, id]) => id === picked.id)?.[0] ?? "nothing";
  Object.assign(element("name"), {textContent, hidden: false});
  Object.assign(element("name").style, {left: `${event.clientX}px`, top: `${event.clientY}px`});
}

let drag = null;
canvas.onpointerdown = (event) => {
  canvas.setPointerCapture(event.pointerId);
  drag = {x: event.clientX, y: event.clientY, hasMoved: false};
};
canvas.onpointermove = (event) => {
  if (!drag || (!drag.hasMoved && Math.hypot(event.clientX - drag.x, event.clientY - drag.y) < 4)) return;
  const step = [event.clientX - drag.x, event.clientY - drag.y].map((pixels) => pixels / canvas.clientHeight);
  drag = {x: event.clientX, y: event.clientY, hasMoved: true};
  moveCamera(event.shiftKey ? {shift: step} : {turn: step});
};
canvas.onpointerup = (event) => {
  if (drag && !drag.hasMoved) nameObject(event);
  drag = null;
};
canvas.onwheel = (event) => {
  event.preventDefault();
  moveCamera({zoom: Math.exp(event.deltaY / 1000)});
};

function stepTo(number) {
  setPlaying(false);
  goTo(number);
}

slider.oninput = () => stepTo(Number(slider.value));
element("pass").onchange = element("denoise").onchange = wish;
element("play").onclick = () => setPlaying(!playing);
element("copy").onclick = () => navigator.clipboard.writeText(element("camera").textContent);
element("reset").onclick = () => {
  orbit = null;
  wish();
};

document.onkeydown = (event) => {
  const action = {
    " ": element("play").onclick,
    ArrowLeft: () => stepTo(Number(slider.value) - 1),
    ArrowRight: () => stepTo(Number(slider.value) + 1),
    Home: () => stepTo(shown.first),
    End: () => stepTo(shown.last),
    r: element("reset").onclick,
    c: element("copy").onclick,
  }[event.key];
  if (!action || !shown || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};

listen();
