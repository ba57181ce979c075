// The server writes the page. This sends a choice, keeps what is typed, and brings the list up to date.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const form = $("form");
const fields = form ? [...form.querySelectorAll("[name]")] : [];
const shown = {};
let rows = [...$("#list").children];
let busy = false;
let sent = 0;
let unsure = null;

const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value);
const keyOf = (field) => `tribunal/${form.dataset.key}/${field.name}`;

function say(where, message, tone) {
  where.textContent = message;
  where.className = `said ${tone}`;
}

// A browser may refuse to store. The text is then still in its box.
function store(key, value, place = "localStorage") {
  try {
    if (value === undefined) return JSON.parse(window[place].getItem(key));
    value === "" ? window[place].removeItem(key) : window[place].setItem(key, JSON.stringify(value));
  } catch {}
  return null;
}

// Each tab keeps its own copy too, which another tab on the same item cannot overwrite.
function keep(field, value) {
  for (const place of ["localStorage", "sessionStorage"]) store(keyOf(field), value, place);
}

function keepTyped() {
  for (const field of fields) {
    const kept = store(keyOf(field), undefined, "sessionStorage") ?? store(keyOf(field));
    if (kept !== null) {
      field[field.type === "checkbox" ? "checked" : "value"] = kept;
      field.closest("label").hidden = false;
    }
    field.addEventListener("input", () => keep(field, valueOf(field)));
  }
}

function arrange() {
  const by = $("#group").value;
  const words = $("#filter").value.toLowerCase().split(/\s+/);
  const matches = (row) => words.every((word) => row.textContent.toLowerCase().includes(word));
  const isWanted = (row) => $("#all").checked || !row.classList.contains("done") || row.ariaCurrent;
  const groups = new Map();
  for (const row of rows.filter((row) => isWanted(row) && matches(row))) {
    groups.set(row.dataset[by], [...(groups.get(row.dataset[by]) ?? []), row]);
  }
  $("#list").className = `by-${by}`;
  $("#list").replaceChildren(
    ...[...groups.values()].flatMap((group) => {
      const heading = document.createElement("h2");
      heading.textContent = group[0].dataset[by === "run" ? "question" : "kind"];
      return [heading, ...group];
    }),
  );
  $("#none").hidden = groups.size > 0;
  $("#none").textContent = $("#filter").value ? "Nothing matches the filter." : "Nothing waits for you.";
}

function show(regions, names) {
  for (const name of names) {
    if (!(name in regions) || regions[name] === shown[name] || !$(`#${name}`)) continue;
    $(`#${name}`).innerHTML = shown[name] = regions[name];
    if (name === "list") {
      rows = [...$("#list").children];
      arrange();
    }
  }
}

async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    return await (await fetch(path + location.search, body && post)).json();
  } catch {
    return { error: `The inbox does not answer. If it has ended, start it again with --port ${location.port}. What you typed is kept.` };
  }
}

async function choose(button) {
  const status = $(".said", form);
  const typed = Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
  const sends = "sends" in button.dataset;
  busy = true;
  sent += 1;
  say(status, "Working…", "busy");
  const body = { ...typed, choice: button.value, stamp: form.dataset.stamp, sure: unsure === typed.words };
  const reply = await ask(form.dataset.to, body);
  busy = false;
  unsure = reply.ask_again ? typed.words : null;
  if (reply.error) return say(status, reply.error, "bad");
  // Only what was sent is cleared, and only if nothing has been typed since.
  for (const field of fields.filter((field) => (sends || reply.go) && valueOf(field) === typed[field.name])) {
    keep(field, "");
    field.value = "";
  }
  if (reply.go) return location.assign(reply.go);
  form.dataset.stamp = reply.stamp;
  show(reply.regions, ["list", "after", "body", "choices"]);
  const takesText = reply.stamp && $("button[data-sends]", form);
  for (const field of fields) field.closest("label").hidden = !takesText && !field.value;
  if (!reply.stamp) form.querySelectorAll("button").forEach((each) => (each.disabled = true));
  say(status, reply.message, "good");
}

// The open item is never changed under its reader: they would choose on words that they had not seen.
async function follow() {
  const before = sent;
  const reply = busy || document.hidden ? null : await ask("now");
  if (reply && !busy && sent === before) {
    const changed = form?.dataset.stamp !== undefined && reply.stamp && reply.stamp !== form.dataset.stamp;
    $("#trouble").textContent = reply.error ?? (changed ? "This item has changed since you opened it. Reload to see it." : "");
    show(reply.regions ?? {}, ["list", "after"]);
    if (reply.stamp === "" && form?.dataset.stamp && fields.every((field) => !field.value) && !$(".said.bad", form)) {
      fields.forEach((field) => (field.closest("label").hidden = true));
      form.querySelectorAll("button").forEach((each) => (each.disabled = true));
      $(".said", form).textContent ||= "This item has been dealt with elsewhere.";
    }
  }
  setTimeout(follow, 1000);
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button");
  if (button?.id === "copy") {
    const status = button.nextElementSibling;
    await navigator.clipboard.writeText(JSON.parse(button.dataset.prompt)).then(
      () => say(status, "Copied.", "good"),
      () => {
        getSelection().selectAllChildren($("#prompt"));
        say(status, "The browser refused. The prompt is selected, so copy it by hand.", "bad");
      },
    );
  } else if (button && form?.contains(button)) {
    event.preventDefault();
    if (busy || event.detail > 1) $("#twice").textContent = "The second click was ignored.";
    else {
      $("#twice").textContent = "";
      await choose(button);
    }
  }
});

for (const control of ["#filter", "#group", "#all"].map((selector) => $(selector))) {
  const kept = store(control.id, undefined, "sessionStorage");
  if (kept !== null) control[control.type === "checkbox" ? "checked" : "value"] = kept;
  control.addEventListener("input", () => {
    store(control.id, valueOf(control), "sessionStorage");
    arrange();
  });
}
keepTyped();
arrange();
follow();
