// The parts of an explanation, each as a card.

import { bar, card, element, figure, quiet } from "./page.js";

/** `withPath` is the explanation whose senses, path and matches are shown. */
export function evidenceCards(why, withPath = why) {
  if (why.score == null) return [];
  const most = (items, field) => Math.max(...items.map((item) => item[field]));
  const overlap = most(why.overlaps, "score");
  const share = most(why.shared, "share");
  return [
    readings(why),
    withPath.senses.length > 0 && senses(withPath, withPath !== why),
    list("Shared concepts", why.shared, (own) => [own.concept, own.share / share, `${(100 * own.share).toFixed(1)}%`, own.definition]),
    list("Shared in their glosses", why.overlaps, (own) => [own.words, own.score / overlap, figure(own.score, 2)]),
    list(`Best matches, by ${withPath.measure}`, withPath.matches, (own) => [`${own.left} · ${own.right}`, own.score / withPath.range[1], figure(own.score)]),
    list("What the score is made of", why.components, (own) => [own.measure, own.contribution, figure(own.contribution), own.score == null && "Cannot judge this pair."]),
    Object.keys(why.figures).length > 0 &&
      card("In the formula", quiet(Object.entries(why.figures).map(([name, value]) => `${name} ${value == null ? "∞" : +value.toPrecision(6)}`).join(" · "))),
  ];
}

function readings(why) {
  const lines = ["left", "right"].filter((side) => ["text", "parts"].includes(why[side].kind)).map((side) => {
    const { kind, words, ignored } = why[side];
    return element(`p.sense.${side}`, {}, kind === "parts" ? "Not listed, so built from " : "Read as ", element("strong", {}, words.join(", ")),
      ignored.length > 0 && element("span.quiet", {}, `Ignored: ${ignored.join(", ")}`));
  });
  return lines.length > 0 && card("How the inputs were read", lines);
}

function senses(why, isBorrowed) {
  const described = why.senses.map(({ name, definition }, place) =>
    element(`p.sense.${place ? "right" : "left"}`, {}, element("strong", {}, name), element("span.quiet", {}, definition)));
  const title = `${why.path.length ? "Closest senses and their path" : "Closest senses"}${isBorrowed ? `, by ${why.measure}` : ""}`;
  return card(title, why.path.length > 0 && path(why), element("div.senses", {}, described));
}

/** Two branches under the subsumer or, in a graph with none, one chain with its relations. */
function path({ path: nodes, subsumer, relations }) {
  const top = nodes.indexOf(subsumer);
  const label = `Path: ${nodes.join(", ")}`;
  if (top < 0) {
    const steps = nodes.map((node, at) => element("li", {}, at > 0 && relations[at - 1] && element("em", {}, relations[at - 1]), element("span", {}, node)));
    return element("div.path", { role: "img", "aria-label": label }, element("ol.chain", {}, steps));
  }
  const branches = [["left", nodes.slice(0, top).reverse()], ["right", nodes.slice(top + 1)]].filter(([, own]) => own.length);
  return element("div.path", { role: "img", "aria-label": label }, element("span.subsumer", {}, subsumer),
    element("div.branches", {}, branches.map(([side, own]) => element(`ol.${side}`, {}, own.map((node) => element("li", {}, element("span", {}, node)))))));
}

function list(title, items, cells) {
  const rows = items.map(cells).map(([name, share, number, note]) =>
    element("div.row.wide", {}, element("span", {}, name, note && element("span.quiet", { title: note }, note)), bar(share), element("span.number", {}, number)));
  return rows.length > 0 && card(title, rows);
}
