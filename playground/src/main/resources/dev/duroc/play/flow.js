// Draws a script's steps as boxes, each below those that it reads.

import {shape} from './dom.js';

const HEIGHT = 24;
const ROW = 38;
const GAP = 18;

/** The picture. A click or Enter on a box calls `onChoose` with the step's index. */
export function picture(steps, onChoose) {
  const boxes = place(steps);
  const width = Math.max(...boxes.map(({x, width}) => 2 * Math.abs(x) + width)) + GAP;
  const height = Math.max(...boxes.map(({y}) => y)) + HEIGHT + 2;
  const edges = steps.flatMap((step, i) => step.inputs.map((input) => edge(boxes[input], boxes[i])));
  return shape('svg', {width, height, viewBox: `${-width / 2} -1 ${width} ${height}`},
    ...edges, ...steps.map((step, i) => node(step, boxes[i], () => onChoose(i))));
}

function place(steps) {
  const depths = [];
  steps.forEach(({inputs}) => depths.push(Math.max(-1, ...inputs.map((input) => depths[input])) + 1));
  // A step goes as low as its readers let it, which keeps edges short.
  for (let i = steps.length - 1; i >= 0; i--) {
    const readers = depths.filter((depth, reader) => steps[reader].inputs.includes(i));
    depths[i] = readers.length ? Math.min(...readers) - 1 : depths[i];
  }
  const boxes = steps.map(({name}, i) => ({y: depths[i] * ROW, width: 7.5 * name.length + 24}));
  for (const row of Map.groupBy(boxes, ({y}) => y).values()) {
    let left = -row.reduce((sum, {width}) => sum + width + GAP, -GAP) / 2;
    for (const box of row) {
      box.x = left + box.width / 2;
      left += box.width + GAP;
    }
  }
  return boxes;
}

function edge(from, to) {
  const start = from.y + HEIGHT;
  const middle = (start + to.y) / 2;
  // One that passes a row bows out, so that it does not hide behind that row's boxes.
  const bow = to.y - from.y > ROW ? 110 : 0;
  return shape('path', {d: `M${from.x} ${start}C${from.x + bow} ${middle} ${to.x + bow} ${middle} ${to.x} ${to.y}`});
}

function node({name, schema}, {x, y, width}, choose) {
  const group = shape('g', {tabindex: 0, role: 'button', 'aria-label': name},
    shape('title', {}, schema),
    shape('rect', {x: x - width / 2, y, width, height: HEIGHT, rx: 6}),
    shape('text', {x, y: y + HEIGHT / 2}, name));
  const pick = () => {
    group.parentNode.querySelector('.chosen')?.classList.remove('chosen');
    group.classList.add('chosen');
    choose();
  };
  group.addEventListener('click', pick);
  group.addEventListener('keydown', ({key}) => key === 'Enter' && pick());
  return group;
}
