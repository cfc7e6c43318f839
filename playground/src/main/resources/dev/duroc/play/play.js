// The page. Whichever editor was last typed in is the source, and the other is its translation.

import {element, find, message, note, table} from './dom.js';
import {Editor} from './editor.js';
import {picture} from './flow.js';
import {address, ask, takeToken} from './server.js';

const PAUSE = 250;
const LARGEST_FILE = 8 << 20;
const FIRST_QUERY = `SELECT breed, SUM(grams) AS grams
FROM pigs
JOIN meals ON pig = id
WHERE food = 'barley'
GROUP BY breed
ORDER BY grams DESC`;

const state = {source: 'sql', links: [], names: [], exercises: [], timer: 0, edits: 0, shown: 0};

const editors = {sql: editor('sql', 'text/x-sqlite', 'SQL'), pig: editor('pig', 'text/x-pig', 'Pig Latin')};
const other = () => editors[state.source === 'sql' ? 'pig' : 'sql'];
const request = (text = editors[state.source].text) => ({folder: find('#folder').value, text});

function editor(language, mode, label) {
  return new Editor(find(`#${language}`), {
    mode,
    label,
    names: () => state.names,
    onRun: run,
    onEdit() {
      Object.assign(state, {source: language, links: [], edits: state.edits + 1});
      clearTimeout(state.timer);
      state.timer = setTimeout(translate, PAUSE);
    },
  });
}

function write(language, text) {
  state.source = language;
  editors[language].text = text;
  return translate();
}

async function translate() {
  const edit = ++state.edits;
  const blank = !editors[state.source].text.trim();
  const reply = blank ? {text: '', problems: []} : await ask(`from-${state.source}`, request());
  if (edit !== state.edits) {
    return;
  }
  state.links = reply.links ?? [];
  other().text = reply.text ?? other().text;
  other().describe(reply.text === undefined ? 'out of date' : 'translated as you type', reply.text === undefined);
  other().underline([]);
  editors[state.source].describe('Ctrl-Space completes');
  editors[state.source].underline(reply.problems);
  find('#problems').replaceChildren(...reply.problems.map(message));
  const steps = reply.steps ?? [];
  find('#flow div').replaceChildren(...steps.length ? [picture(steps, (i) => illustrate(steps[i], i))] : []);
}

/** Fills the lower panel with what `present` makes of a reply, unless a later one is awaited. */
async function show(title, reply, present) {
  const turn = ++state.shown;
  find('#output h2').textContent = title;
  find('#output div').replaceChildren(note('Working…'));
  const answer = await reply;
  if (turn === state.shown) {
    find('#output div').replaceChildren(...present(answer), ...answer.problems.map(message));
  }
}

function run() {
  show('Rows', ask('run', request()), ({tables = [], problems}) =>
    tables.length || problems.length ? tables.map(table) : [note('Nothing to show: end with a query or a DUMP.')]);
}

function illustrate({name, schema}, step) {
  show(`Example rows of ${name}`, ask('illustrate', {...request(editors.pig.text), step}),
    ({tables = []}) => [...tables.reverse().map(table), note(schema, 'schema')]);
}

function check() {
  const exercise = Number(find('#exercises').value);
  show('Your answer', ask('check', {...request(), folder: 'examples', exercise}), ({same, headline, cause, tables}) =>
    headline === undefined ? [] : [
      note(headline, same ? 'same' : 'different'),
      ...cause ? [note(`Likely cause: ${cause}.`)] : [],
      ...tables.map(table),
    ]);
}

async function chooseExercise() {
  const exercise = state.exercises[find('#exercises').value];
  find('#question').hidden = find('#check').hidden = !exercise;
  if (exercise) {
    find('#question').textContent = `${exercise.question} Answer in either language.`;
    find('#folder').value = 'examples';
    await listTables();
    await write('pig', `pigs = LOAD 'pigs' USING HCatLoader();\n\nDUMP pigs;\n`);
  }
}

async function listTables() {
  const {tables = [], exercises = [], hasData, problems} = await ask('tables', request(''));
  const names = tables.flatMap(({name, rows}) => [name, ...rows.map(([column]) => column)]);
  Object.assign(state, {names, exercises});
  find('#folder').hidden = !hasData;
  if (find('#exercises').length === 1) {
    find('#exercises').append(...exercises.map(({title}, i) => element('option', {value: i}, `${i + 1}. ${title}`)));
  }
  find('#problems').replaceChildren(...problems.map(message));
  find('#tables').replaceChildren(...tables.map(({name, rows}) =>
    element('details', {open: tables.length < 6},
      element('summary', {}, name),
      element('dl', {}, ...rows.flatMap(([column, type]) => [element('dt', {}, column), element('dd', {}, type)])))));
  return tables;
}

async function upload(file) {
  if (file.size > LARGEST_FILE) {
    find('#problems').replaceChildren(
      message({severity: 'error', text: `${file.name} is over 8 MB. Start \`duroc play --data\` on its folder.`}));
    return;
  }
  const content = await new Promise((resolve) =>
    Object.assign(new FileReader(), {onload: ({target}) => resolve(target.result)}).readAsDataURL(file));
  const {problems} = await ask('upload', {name: file.name, content: content.split('base64,')[1] ?? ''});
  find('#folder').value = 'examples';
  await listTables();
  find('#problems').append(...problems.map(message));
  if (!problems.length && !find('#folder').hidden) {
    find('#problems').append(note(`${file.name} is with the examples. To join it with your tables, save it in their folder.`));
  }
}

/** Lights a clause and the statements that come from it, when either is pointed at. */
function point(language, offset) {
  const within = ({from, to}) => from <= offset && offset <= to;
  const size = (link) => link[language].to - link[language].from;
  const under = state.links.filter((link) => within(link[language]));
  const lit = under.filter((link) => size(link) === Math.min(...under.map(size)));
  editors.sql.light(lit.map(({sql}) => sql));
  editors.pig.light(lit.map(({pig}) => pig));
  if (language === 'sql' && lit.length) {
    editors.pig.reveal(lit[0].pig);
  }
}

function share() {
  location.hash = new URLSearchParams({[state.source]: editors[state.source].text});
  navigator.clipboard.writeText(location.href).catch(() => {});
  show('Link', {problems: []}, () => [note('The address of this page now restores your text, and runs nothing.')]);
}

async function start() {
  takeToken();
  editors.sql.onPoint((offset) => point('sql', offset));
  editors.pig.onPoint((offset) => point('pig', offset));
  find('#run').onclick = run;
  find('#check').onclick = check;
  find('#share').onclick = share;
  find('#exercises').onchange = chooseExercise;
  find('#folder').onchange = () => listTables().then(translate);
  find('#file').onchange = ({target}) => {
    [...target.files].forEach(upload);
    // So that the same file may be chosen again, once it has been edited.
    target.value = '';
  };
  // The address of a restarted server differs only in its token, so the browser loads nothing.
  addEventListener('hashchange', () => takeToken() && listTables().then(translate));
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    if (event.dataTransfer.files.length) {
      event.preventDefault();
      [...event.dataTransfer.files].forEach(upload);
    }
  }, {capture: true});

  const [first] = await listTables();
  find('#output div').replaceChildren(note('Run shows the rows here.'));
  const linked = ['sql', 'pig'].find((language) => address.has(language));
  const opening = find('#folder').hidden || !first ? FIRST_QUERY : `SELECT *\nFROM "${first.name.replaceAll('"', '""')}"\nLIMIT 10`;
  await write(linked ?? 'sql', linked ? address.get(linked) : opening);
}

start();
