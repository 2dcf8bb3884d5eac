"use strict";
// The log is drawn a page at a time, and only ever through textContent.
const PAGE = 50;
const byId = (id) => document.getElementById(id);
const { columns, rows } = JSON.parse(byId("log-data").textContent);
const shown = (cell) => (Array.isArray(cell) ? cell.join("; ") : String(cell ?? ""));
const field = (row, name) => shown(row[columns.indexOf(name)]);
let matching = rows;
let start = 0;
let haystacks = null;

function cellsOf(row) {
  const get = (name) => field(row, name);
  const joined = (...parts) => parts.filter(Boolean).join(" · ");
  const batch = get("origin") === "validation" ? "sample" : "batch";
  return [
    get("entry"),
    get("time").slice(0, 19).replace("T", " "),
    get("reviewer"),
    get("summary") || joined(get("id"), get("title")),
    joined(
      get("undoes") ? `undo of ${get("undoes")}` : get("decision") || get("action"),
      get("reason"),
      get("undone_by") && `undone by ${get("undone_by")}`,
    ),
    joined(get("stage"), get("origin"), get("batch") && `${batch}\u00a0${get("batch")}`),
    joined(get("note"), get("tags")),
  ];
}

function draw() {
  const body = byId("log-rows");
  body.replaceChildren();
  for (const row of matching.slice(start, start + PAGE)) {
    const line = body.insertRow();
    line.classList.toggle("undone", field(row, "undone_by") !== "");
    line.classList.toggle("event", field(row, "entry") === "");
    for (const text of cellsOf(row)) line.insertCell().textContent = text;
  }
  const end = Math.min(start + PAGE, matching.length);
  const [from, to, all] = [start + 1, end, matching.length].map((n) => n.toLocaleString("en"));
  byId("log-place").textContent = end ? `${from} to ${to} of ${all}` : "No entry matches";
  byId("log-first").disabled = byId("log-previous").disabled = start === 0;
  byId("log-last").disabled = byId("log-next").disabled = end === matching.length;
}

function go(place) {
  start = place;
  draw();
}

function filter(event) {
  haystacks ??= rows.map((row) => row.map(shown).join(" ").toLowerCase());
  const words = event.target.value.toLowerCase().split(/\s+/);
  matching = rows.filter((_, index) => words.every((word) => haystacks[index].includes(word)));
  go(0);
}

async function download() {
  const packed = Uint8Array.from(atob(byId("log-csv").textContent), (byte) => byte.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const table = await new Response(unpacked, { headers: { "Content-Type": "text/csv" } }).blob();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(table);
  link.download = byId("log-download").dataset.name;
  link.click();
}

function copyMethods() {
  getSelection().selectAllChildren(byId("methods-text"));
  navigator.clipboard?.writeText(byId("methods-text").textContent).then(() => {
    byId("methods-copy").textContent = "Copied";
  });
}

byId("log-first").onclick = () => go(0);
byId("log-previous").onclick = () => go(start - PAGE);
byId("log-next").onclick = () => go(start + PAGE);
byId("log-last").onclick = () => go(Math.floor((matching.length - 1) / PAGE) * PAGE);
byId("log-filter").oninput = filter;
byId("log-download").onclick = download;
byId("methods-copy").onclick = copyMethods;
for (const element of document.querySelectorAll("[hidden]")) element.hidden = false;
draw();
