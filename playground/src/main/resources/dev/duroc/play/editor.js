// One of the two editors: CodeMirror, with completion, underlined problems and lit stretches.

export class Editor {
  #marks = {problems: [], lit: []};

  /** Calls `onEdit` when the user, and not the translator, has changed the text. */
  constructor(section, {mode, label, names, onEdit, onRun}) {
    this.section = section;
    this.view = CodeMirror(section, {
      mode,
      theme: 'duroc',
      lineNumbers: true,
      lineWrapping: true,
      matchBrackets: true,
      screenReaderLabel: label,
      extraKeys: {
        'Ctrl-Enter': onRun,
        'Cmd-Enter': onRun,
        'Ctrl-Space': () => this.#complete(names()),
        // Tab moves on, so that the keyboard is never trapped.
        'Tab': false,
        'Shift-Tab': false,
      },
    });
    this.view.on('change', (view, change) => change.origin !== 'setValue' && onEdit());
  }

  get text() {
    return this.view.getValue();
  }

  set text(text) {
    if (text !== this.text) {
      const {top} = this.view.getScrollInfo();
      this.view.setValue(text);
      this.view.scrollTo(0, top);
    }
  }

  describe(role, stale = false) {
    this.section.querySelector('small').textContent = role;
    this.section.classList.toggle('stale', stale);
  }

  underline(problems) {
    this.#mark('problems', problems.filter((problem) => problem.from !== undefined).map(
      ({from, to, severity, text}) =>
        ({from, to: Math.max(to, from + 1), className: `mark-${severity}`, attributes: {title: text}})));
  }

  light(stretches) {
    this.#mark('lit', stretches.map(({from, to}) => ({from, to, className: 'lit'})));
  }

  reveal({from, to}) {
    this.view.scrollIntoView({from: this.view.posFromIndex(from), to: this.view.posFromIndex(to)}, 80);
  }

  /** Tells `listener` the offset that the pointer or the cursor is at, or -1. */
  onPoint(listener) {
    const {view} = this;
    const wrapper = view.getWrapperElement();
    wrapper.addEventListener('mousemove', ({clientX: left, clientY: top}) =>
      listener(view.indexFromPos(view.coordsChar({left, top}, 'window'))));
    wrapper.addEventListener('mouseleave', () => listener(-1));
    view.on('cursorActivity', () => view.hasFocus() && listener(view.indexFromPos(view.getCursor())));
  }

  #mark(kind, marks) {
    const {view} = this;
    this.#marks[kind].forEach((mark) => mark.clear());
    this.#marks[kind] = marks.map(({from, to, ...options}) =>
      view.markText(view.posFromIndex(from), view.posFromIndex(to), options));
  }

  #complete(names) {
    const {keywords, builtins = {}} = CodeMirror.resolveMode(this.view.getOption('mode'));
    const words = [...names, ...Object.keys({...keywords, ...builtins}).map((word) => word.toUpperCase())];
    const hint = (view) => {
      const to = view.getCursor();
      const typed = view.getLine(to.line).slice(0, to.ch).match(/\w*$/)[0];
      const list = [...new Set([...words, ...this.text.match(/[A-Za-z_]\w*/g) ?? []])]
        .filter((word) => word !== typed && word.toLowerCase().startsWith(typed.toLowerCase()));
      return {list, from: {line: to.line, ch: to.ch - typed.length}, to};
    };
    this.view.showHint({hint});
  }
}
