// Sentences about the search.

const number = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const listed = (names) => new Intl.ListFormat("en-GB").format(names);
const unitOf = (search) => (search.scale > 1 ? "block" : "cell");

/** What happened between the times `before` and `time`, which leaves `queue`. */
function describeStep(search, before, time, queue, byCell) {
  if (search.length === 0) return `The search cannot start. ${describeObstacle(search)}`;
  if (time === 0) {
    const rule = search.isFifo ? "Cells leave in the order they joined." : "The nearest cell always leaves first.";
    return `The search starts with only the source in the queue, at distance 0. ${rule}`;
  }
  const isOver = time === search.length;
  // The target has a sentence of its own.
  const until = isOver && !search.obstacle ? time - 1 : time;
  // With costs, a cell may join the queue and leave it within one level.
  const taken = Array.from({ length: time - before }, (_, i) => before + i);
  const added = taken.concat(queue).filter((visit) => search.joined[visit] > before);
  if (until === before) return describeArrival(search, "The target leaves the queue");
  const isWhole = until === time;
  const step = byCell ? describeCell(search, before, added) : describeLevel(search, before, until, added, isWhole);
  if (!isOver) return step;
  if (!search.obstacle) return `${step} ${describeArrival(search, "Then the target leaves")}`;
  return `${step} The queue is empty, after ${counted(search.length, unitOf(search))}. ${describeObstacle(search)}`;
}

function describeCell(search, visit, added) {
  const taken = `Take ${search.nameOf(search.cells[visit])}, at distance ${search.label(visit, 2)}, from the queue.`;
  if (added.length === 0) return `${taken} It has no open neighbour that is new, so nothing joins.`;
  const names = listed(added.map((other) => search.nameOf(search.cells[other])));
  const join = added.length === 1 ? `Its new neighbour ${names} joins` : `Its new neighbours ${names} join`;
  return `${taken} ${join} the ${search.isFifo ? `back, at distance ${search.label(added[0])}` : "queue"}.`;
}

/** A level is not whole if the target cuts it short. */
function describeLevel(search, before, time, added, isWhole) {
  const [level, unit] = [search.level(before), unitOf(search)];
  const width = search.levelWidth * (search.cellSide ?? 1);
  const [from, to] = [level, level + 1].map((n) => Number((n * width).toPrecision(12)));
  const distance = search.hasFractions || search.levelWidth > 1 ? `${from} to ${to}` : from;
  const count = counted(time - before, unit);
  const taken = `Take ${isWhole ? `the ${time - before === 1 ? unit : count}` : count} at distance ${distance}`;
  if (added.length === 0) return `${taken} from the queue. No new ${unit} joins.`;
  const join = `${counted(added.length, `new ${unit}`)} ${added.length === 1 ? "joins" : "join"} it`;
  return `${taken} from the queue. ${join}${search.isFifo ? `, at distance ${search.label(added[0])}` : ""}.`;
}

function describeArrival(search, opening) {
  const path = `A ${search.hasCosts ? "cheapest" : "shortest"} path has ${counted(search.pathSteps, "step")}.`;
  return `${opening}, at distance ${search.distance}, and the search ends. ${path}`;
}

function describeObstacle(search) {
  return `The distance is -1: ${search.obstacle}.`;
}

/** What is known of `cell` at `time`. A block is named by its corners, and has the least distance of its cells. */
function describePlace(search, cell, time) {
  const [visit, open, isBlock] = [search.visitAt[cell], search.openness[cell], search.scale > 1];
  const name = isBlock ? `${search.nameOf(cell)} to ${search.endOf(cell)}` : search.nameOf(cell);
  if (open === 0) return `${name}: ${isBlock ? "all wall" : "wall"}`;
  const isQueued = visit >= time && search.joined[visit] <= time;
  const isMeasured = search.isMeasured(visit, time);
  const facts = [
    isMeasured && `${isBlock ? "least " : ""}distance ${search.label(visit, 6)}`,
    isQueued && "in the queue",
    !isMeasured && !isQueued && "not reached",
    open < 255 && "partly wall",
  ];
  return `${name}: ${facts.filter(Boolean).join(", ")}`;
}

