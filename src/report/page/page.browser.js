// Runs in the page. Everything from the report is set as text, never as markup.
const PAGE = 100;
const cases = JSON.parse(document.getElementById("data").textContent);
const [list, tally, more, filters] = ["cases", "tally", "more", "filters"].map((id) => document.getElementById(id));
let matching = [];

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.filter(Boolean));
  return made;
}

function body(item) {
  const side = ([title, lines]) => element("div", "", element("h3", "", title), element("pre", "", lines.join("\n")));
  return element(
    "div",
    "",
    item.prompt && element("blockquote", "", item.prompt),
    element("ul", "", ...item.lines.map((line) => element("li", "", line))),
    element("div", "sides", ...item.sides.map(side)),
  );
}

function row(item) {
  const title = element(
    "summary",
    "",
    element("b", item.status, item.status),
    element("code", "", item.id),
    element("span", "soft", item.labels),
  );
  const details = element("details", "", title);
  details.addEventListener("toggle", () => details.append(body(item)), { once: true });
  return details;
}

function showMore() {
  const rows = matching.slice(list.children.length, list.children.length + PAGE).map(row);
  list.append(...rows);
  more.hidden = list.children.length >= matching.length;
  tally.textContent = `Showing ${list.children.length} of ${matching.length}`;
  return rows[0];
}

function filter() {
  const [text, status, dimension, tag] = [...filters.querySelectorAll("input, select")].map((control) => control.value);
  const wanted = text.toLowerCase();
  matching = cases.filter(
    (item) =>
      (!status || item.status === status) &&
      (!dimension || item.failed.includes(dimension)) &&
      (!tag || item.tags.includes(tag)) &&
      (!wanted || `${item.id} ${item.prompt} ${item.lines}`.toLowerCase().includes(wanted)),
  );
  list.replaceChildren();
  showMore();
}

filters.addEventListener("input", filter);
more.addEventListener("click", () => showMore()?.firstChild.focus());
filter();
