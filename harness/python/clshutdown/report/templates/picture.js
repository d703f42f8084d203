// Draws a journal: time runs down, each module has a lane, and what an event says stands beside it.

const ROW = 22;
const LINE = 16;  // each further one of a row
const LANE = 28;
const NARROWEST_LANE = 7;
const GUTTER = 54;
const NARROW_GUTTER = 42;
const FEWEST_LETTERS = 32;
const FEWEST_NARROW_LETTERS = 18;
const LONGEST_NAME = 16;
const LETTER = 7.3;  // the width of one at the picture's font size
const EVENTS_BEFORE_MARK = 4;
const EVENTS_DRAWN_NEAR = 1000;  // a flooded journal would stall the browser if it were drawn whole
const SPANS = new Map([["hook-ended", "hook-began"], ["finalised", "finalising"], ["layer-ended", "layer-ending"]]);
const AIMED = new Set(["opened", "close-began", "load-requested", "unload-requested", "fault"]);

function eventsOf(journal) {
  const loaders = new Map();
  return journal.events.map((number, at) => {
    const [kind, module, target, thread, isRoutine, says] = data.events[number];
    if (kind === "bound") loaders.set(module, target);
    const isCall = kind === "call-began" || kind === "call-ended";
    const other = isCall ? loaders.get(module) : AIMED.has(kind) ? target : undefined;
    return {at, kind, module, other, thread, isRoutine, says};
  });
}

function lanesOf(journal, events) {
  const modules = new Map(data.scenarios[journal.scenario].lanes);
  for (const {module} of events)
    if (!modules.has(module)) modules.set(module, {name: module === "none" ? "process" : module, role: "none"});
  return new Map([...modules].map(([module, {name, role}]) => {
    const colour = role === "host" || role === "library" ? "client" : role;
    return [module, {name, role: `of-${colour}`}];
  }));
}

const shortName = ({name}) => name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name;

// Gives each lane its x, and returns the columns. Where room is short the lanes close up, and the actor's name
// stands at the start of what it says.
function placeLanes(lanes, width) {
  const names = LETTER * Math.max(0, ...[...lanes.values()].map(lane => shortName(lane).length)) + 12;
  const isNarrow = GUTTER + LANE * lanes.size + names + LETTER * FEWEST_LETTERS + 10 > width;
  const gutter = isNarrow ? NARROW_GUTTER : GUTTER;
  const pitch = isNarrow ? within((width * 0.4 - gutter) / lanes.size, NARROWEST_LANE, LANE) : LANE;
  [...lanes.values()].forEach((lane, at) => lane.x = gutter + pitch * (at + 0.5));
  const actor = gutter + pitch * lanes.size + 6;
  const says = isNarrow ? actor : actor + names;
  const letters = Math.max(FEWEST_NARROW_LETTERS, Math.floor((width - says - 4) / LETTER));
  return {isNarrow, index: gutter - (isNarrow ? 3 : 8), actor, says, letters};
}

// Each row is an event with its findings, or a fold of several events.
function rowsOf(events, findings, view) {
  const marks = findings.map(finding => finding.event);
  const anchors = [0, events.length, ...marks];
  const isFar = ({at}) => anchors.every(anchor => Math.abs(anchor - at) > EVENTS_DRAWN_NEAR);
  const leadsToMark = ({at}) => marks.some(mark => at <= mark && mark - at <= EVENTS_BEFORE_MARK);
  const isFolded = event => !view.unfolded.has(event.at) && !leadsToMark(event) &&
                            (isFar(event) || (event.isRoutine && !view.showsRoutine));
  const rows = [];
  for (const event of events) {
    const last = rows.at(-1);
    if (!isFolded(event)) {
      rows.push({event, findings: findings.filter(finding => finding.event === event.at)});
    } else if (last?.folded && last.folded.length < EVENTS_DRAWN_NEAR) last.folded.push(event);
    else rows.push({folded: [event]});
  }
  return rows.map(row => row.folded?.length === 1 ? {event: row.folded[0], findings: []} : row);
}

function spansOf(rows, lanes) {
  const open = new Map();
  const spans = [];
  const span = (module, from, to) => spans.push(svg("rect", {
    class: `span ${lanes.get(module).role}`, x: lanes.get(module).x - 6, width: 12, rx: 3,
    y: rows[from].top + 3, height: rows[to].top - rows[from].top + ROW - 6}));
  const beginnings = new Set(SPANS.values());
  rows.forEach((row, at) => {
    for (const {kind, module, thread} of row.folded ?? (row.event ? [row.event] : [])) {
      const key = JSON.stringify([module, thread, SPANS.get(kind) ?? kind]);
      if (beginnings.has(kind)) open.set(key, [...open.get(key) ?? [], at]);
      else if (SPANS.has(kind) && open.get(key)?.length) span(module, open.get(key).pop(), at);
    }
  });
  for (const [key, starts] of open) if (starts.length) span(JSON.parse(key)[0], starts[0], rows.length - 1);
  return spans;
}

function arrow(event, lanes) {
  if (!lanes.has(event.other) || event.other === "none" || event.other === event.module) return null;
  const ends = [lanes.get(event.module).x, lanes.get(event.other).x];
  const isReturn = event.kind === "call-ended";
  const [from, to] = isReturn ? ends.reverse() : ends;
  const way = Math.sign(to - from);
  const tip = to - way * (isReturn ? 5 : 1);
  return [svg("path", {class: isReturn ? "arrow back" : "arrow", d: `M${from} 0H${tip}`}),
          svg("path", {class: "arrow", d: `M${tip - way * 5} -3.5L${tip} 0l${-way * 5} 3.5`})];
}

function glyph({kind, isRoutine}, {x, role}) {
  if (kind === "fault") return svg("path", {class: "glyph crash", d: `M${x} -7l7 7l-7 7l-7 -7z`});
  if (kind === "finalising" || kind === "finalised")
    return svg("rect", {class: `glyph ${role}`, x: x - 4, y: -4, width: 8, height: 8});
  return svg("circle", {class: `glyph ${role}`, cx: x, r: isRoutine || kind === "frame" ? 2.5 : 4});
}

function band(height = ROW) {
  return svg("rect", {class: "band", y: -ROW / 2, width: "100%", height});
}

const weightiest = findings => ["fail", "warn", "known", "declared"].find(
  standing => findings.some(finding => finding.standing === standing));
const sentence = ({says, thread}) => thread ? `${says}  [thread ${thread}]` : says;
const note = findings => `↳ breaks ${[...new Set(findings.map(finding => finding.rule))].join(", ")}`;

function wrapped(text, letters) {
  return text.match(new RegExp(`.{1,${letters}}$|.{1,${letters - 1}} |.{1,${letters}}`, "gsu")) ?? [""];
}

function paragraph(name, lines, x, firstLine = 0) {
  return svg("text", {class: name}, lines.map((line, at) => svg("tspan", {x, y: (firstLine + at) * LINE}, line)));
}

function eventRow({event, findings, lines, noteLines, height}, lanes, columns) {
  const lane = lanes.get(event.module);
  const isMarked = findings.length > 0;
  const isMinor = event.isRoutine || event.kind === "frame";
  return svg("g", {class: `event ${isMarked ? `marked ${weightiest(findings)}` : isMinor ? "minor" : ""}`,
                   "data-event": event.at, role: "listitem", tabindex: -1},
    band(height),
    isMarked && svg("path", {class: "pointer", d: "M3 -5l8 5l-8 5z"}),
    svg("text", {class: "index", x: columns.index}, String(event.at)),
    arrow(event, lanes), glyph(event, lane),
    svg("text", {class: `actor ${lane.role}`, x: columns.actor}, shortName(lane)),
    paragraph("says", lines, columns.says), isMarked && paragraph("note", noteLines, columns.says, lines.length));
}

function foldRow({folded}, lanes, columns, unfold) {
  const what = `${folded.length} ${folded.every(event => event.isRoutine) ? "routine " : ""}events`;
  const keydown = key => {
    if (key.key !== "Enter" && key.key !== " ") return;
    key.preventDefault();
    unfold(folded);
  };
  return svg("g", {class: "fold", role: "button", tabindex: -1, "aria-label": `Show ${what}`,
                   click: () => unfold(folded), keydown},
    band(),
    [...new Set(folded.map(event => lanes.get(event.module)))].map(
      ({x, role}) => svg("circle", {class: `hollow ${role}`, cx: x, r: 2.5})),
    svg("text", {x: columns.says}, `+ ${what}`));
}

function laneHeads(lanes, width, {isNarrow}) {
  const [angle, rise] = isNarrow ? [-65, 6.2] : [-35, 4.2];
  const height = 20 + rise * Math.max(...[...lanes.values()].map(lane => shortName(lane).length), 4);
  return svg("svg", {class: "heads", width, height, "aria-hidden": "true"},
    [...lanes.values()].map(lane => svg("g", {class: `head ${lane.role}`},
      svg("path", {class: "lane", d: `M${lane.x} ${height - 6}v6`}),
      svg("text", {transform: `translate(${lane.x - 1} ${height - 10}) rotate(${angle})`}, shortName(lane)))));
}

// Gives each row its lines, top and height, and returns the height of them all.
function layOut(rows, lanes, {isNarrow, letters}) {
  let top = 0;
  for (const row of rows) {
    const indent = row.event && isNarrow ? shortName(lanes.get(row.event.module)).length + 1 : 0;
    row.lines = wrapped(row.event ? " ".repeat(indent) + sentence(row.event) : "", letters);
    row.noteLines = row.findings?.length ? wrapped(note(row.findings), letters) : [];
    row.height = ROW + LINE * (row.lines.length + row.noteLines.length - 1);
    row.top = top;
    top += row.height;
  }
  return top;
}

function picture(journal, findings, view, unfold) {
  const events = eventsOf(journal);
  const lanes = lanesOf(journal, events);
  const rows = rowsOf(events, findings, view);
  const columns = placeLanes(lanes, view.width);
  const width = Math.ceil(columns.says + columns.letters * LETTER);
  const bottom = layOut(rows, lanes, columns);
  const ending = wrapped(journal.ending, columns.letters);
  const exit = rows.find(row => row.event?.kind === "exit-began");
  const placed = (element, top) => filled(element, {transform: `translate(0 ${top + ROW / 2})`}, []);
  return [laneHeads(lanes, width, columns),
    svg("svg", {class: "events", width, height: bottom + 12 + LINE * ending.length, role: "list"},
      exit && svg("rect", {class: "exiting", y: exit.top, width: "100%", height: bottom - exit.top}),
      [...lanes.values()].map(({role, x}) => svg("path", {class: `lane ${role}`, d: `M${x} 0V${bottom}`})),
      spansOf(rows, lanes),
      rows.map(row => placed(row.event ? eventRow(row, lanes, columns) : foldRow(row, lanes, columns, unfold), row.top)),
      placed(svg("g", {role: "listitem"}, paragraph("ending", ending, columns.says)), bottom))];
}
