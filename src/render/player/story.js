// Sentences about the search.

const number = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const listed = (names) => new Intl.ListFormat("en-GB").format(names);
const unitOf = (search) => (search.scale > 1 ? "block" : "cell");

/** What happened between the times `before` and `time`, which leaves `queue`. */
function describeStep(search, before, time, queue, byCell) {
  if (time === search.length) return describeEnd(search);
  if (time === 0) {
    const rule = search.isFifo ? "Cells leave in the order they joined." : "The nearest cell always leaves first.";
    return `The search starts with only the source in the queue, at distance 0. ${rule}`;
  }
  const added = queue.filter((visit) => search.joined[visit] > before);
  return byCell ? describeCell(search, before, added) : describeLevel(search, before, time, added);
}

function describeCell(search, visit, added) {
  const taken = `Take ${search.nameOf(search.cells[visit])}, at distance ${search.label(visit, 2)}, from the queue.`;
  if (added.length === 0) return `${taken} It has no open neighbour that is new, so nothing joins.`;
  const names = listed(added.map((other) => search.nameOf(search.cells[other])));
  const join = added.length === 1 ? `Its new neighbour ${names} joins` : `Its new neighbours ${names} join`;
  return `${taken} ${join} the ${search.isFifo ? `back, at distance ${search.label(added[0])}` : "queue"}.`;
}

function describeLevel(search, before, time, added) {
  const [level, unit] = [search.level(before), unitOf(search)];
  const [from, to] = [level, level + 1].map((n) => Number((n * search.levelWidth * (search.cellSide ?? 1)).toPrecision(12)));
  const distance = search.hasFractions || search.levelWidth > 1 ? `${from} to ${to}` : from;
  const taken = `Take the ${time - before === 1 ? unit : counted(time - before, unit)} at distance ${distance}`;
  if (added.length === 0) return `${taken} from the queue. No new ${unit} joins.`;
  const join = `${counted(added.length, `new ${unit}`)} ${added.length === 1 ? "joins" : "join"} it`;
  return `${taken} from the queue. ${join}${search.isFifo ? `, at distance ${search.label(added[0])}` : ""}.`;
}

function describeEnd(search) {
  if (!search.obstacle) {
    const path = `A ${search.hasCosts ? "cheapest" : "shortest"} path, of ${counted(search.pathSteps, "step")}, is drawn.`;
    return `The target leaves the queue, so the search ends. Its distance is ${search.distance}. ${path}`;
  }
  const answer = `The distance is -1: ${search.obstacle}.`;
  if (search.length === 0) return `The search cannot start. ${answer}`;
  return `The queue is empty, after ${counted(search.length, unitOf(search))}. ${answer}`;
}

/** What is known of `cell` at `time`. */
function describePlace(search, cell, time) {
  const [visit, name] = [search.visitAt[cell], search.nameOf(cell)];
  const isQueued = visit >= time && search.joined[visit] <= time;
  const facts = [
    search.isMeasured(visit, time) && `distance ${search.label(visit, 6)}`,
    isQueued && "in the queue",
  ].filter(Boolean);
  return `${name}: ${facts.join(", ") || (search.openness[cell] ? "not reached" : "wall")}`;
}

