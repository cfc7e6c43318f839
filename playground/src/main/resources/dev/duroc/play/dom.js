// Builds the page's parts. Data only ever becomes text nodes, so it cannot become markup.

const SVG = 'http://www.w3.org/2000/svg';

export const find = (selector) => document.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS(SVG, tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

export const note = (text, className = 'quiet') => element('p', {className}, text);

export const message = ({severity, text}) => element('pre', {className: `message ${severity}`}, text);

export function table({name, columns, rows}) {
  const cell = (value) =>
    value === null ? element('td', {className: 'null'}, 'NULL') : element('td', {}, value);
  return element('table', {},
    element('caption', {}, name),
    element('tr', {}, ...columns.map((column) => element('th', {scope: 'col'}, column))),
    ...rows.map((row) => element('tr', {}, ...row.map(cell))));
}
