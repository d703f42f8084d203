// The frame around a journal's picture. It is one tab stop, and the arrow keys move from row to row.

// What the reader has unfolded, by journal.
const unfoldedEvents = new Map();

const showsRoutine = () => address.get("routine") === "1";

class Timeline {
  constructor() {
    this.frame = html("div", {class: "timeline", tabindex: 0, role: "group", "aria-label": "Timeline",
                              keydown: key => this.pressed(key)});
    this.box = html("input", {type: "checkbox", id: "routine",
                              change: () => address.prefer({routine: this.box.checked ? "1" : "0"})});
    this.element = html("div", {},
      html("div", {class: "heading"}, html("h3", {}, "Timeline"),
        html("span", {class: "quiet legend"}, "▶ offending event  ■ finalisation  ◆ fault  ░ process exiting"),
        html("label", {}, this.box, " Routine events")),
      this.frame);
  }

  get mark() {
    return this.row(this.event);
  }

  row(event) {
    return this.frame.querySelector(`[data-event="${event}"]`);
  }

  show(journal, findings, event) {
    if (!unfoldedEvents.has(journal)) unfoldedEvents.set(journal, new Set());
    Object.assign(this, {journal, findings, event});
    this.draw();
    const above = this.mark && this.mark.getBoundingClientRect().top - this.frame.getBoundingClientRect().top;
    this.frame.scrollTop += this.mark ? above - this.frame.clientHeight * 0.6 : -this.frame.scrollTop;
  }

  // Draws it again if the room or the preference has changed, and says whether it did.
  refresh() {
    if (this.view.width === this.frame.clientWidth && this.view.showsRoutine === showsRoutine()) return false;
    this.show(this.journal, this.findings, this.event);
    return true;
  }

  draw() {
    this.box.checked = showsRoutine();
    this.view = {unfolded: unfoldedEvents.get(this.journal), showsRoutine: showsRoutine(), width: this.frame.clientWidth};
    this.frame.replaceChildren(...picture(this.journal, this.findings, this.view, folded => this.unfold(folded)));
  }

  unfold(folded) {
    const {scrollTop} = this.frame;
    for (const {at} of folded) this.view.unfolded.add(at);
    this.draw();
    this.frame.scrollTop = scrollTop;
    this.row(folded[0].at).focus({preventScroll: true});
  }

  pressed(key) {
    const step = ROW_STEPS.get(key.key);
    if (!step || key.altKey || key.metaKey) return;
    const rows = [...this.frame.querySelectorAll(".event, .fold")];
    const from = rows.indexOf(key.target === this.frame ? this.mark : key.target);
    rows[within(from + step, 0, rows.length - 1)]?.focus();
    key.preventDefault();
  }
}
