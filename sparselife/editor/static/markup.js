// The editor's elements. `data-offline` marks a control that works without the controller.

const GLIDER = "M13 6h6v6h-6zM20 13h6v6h-6zM6 20h6v6H6zM13 20h6v6h-6zM20 20h6v6h-6z";
const ICONS = {
  undo: "M6 2.5 2.5 6 6 9.5M2.5 6H10a3.75 3.75 0 0 1 0 7.5H7",
  redo: "M10 2.5 13.5 6 10 9.5M13.5 6H6a3.75 3.75 0 0 0 0 7.5h3",
  "turn-left": "M2.5 2v4h4M2.8 6A5.5 5.5 0 1 1 3 10.5",
  "turn-right": "M13.5 2v4h-4M13.2 6A5.5 5.5 0 1 0 13 10.5",
  "flip-x": "M8 1.5v13M5.5 4.5v7h-4zM10.5 4.5v7h4z",
  "flip-y": "M1.5 8h13M4.5 5.5h7v-4zM4.5 10.5h7v4z",
};

const icon = (id, label, keys) => `
  <button id="${id}" class="icon" aria-label="${label}" title="${label} (${keys})">
    <svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[id]}"/></svg>
  </button>`;

const closable = (id, role, kind) => `
  <div class="notice ${kind}">
    <p id="${id}" role="${role}"></p><button aria-label="Close" data-offline>&times;</button>
  </div>`;

const counter = (id, label) =>
  `<div><dt>${label} <small id="${id}-length"></small></dt> <dd id="${id}"></dd></div>`;

const error = (id) => `<p id="${id}-error" class="error" aria-live="polite"></p>`;

const side = (id, label) => `
  <div>
    <label for="${id}">${label}</label>
    <input id="${id}" placeholder="&infin;" inputmode="numeric" aria-describedby="${id}-error">
  </div>`;

export const MARKUP = `
<div class="layout">
  <div class="notices"><div>
    <div class="notice bad"><p id="offline" role="alert"></p></div>
    ${closable("alert", "alert", "bad")}
    ${closable("status", "status", "")}
    <div class="notice"><p id="working" role="status"></p></div>
    <div id="offer" class="offer" role="group" aria-label="Recent worlds" hidden>
      <div id="offered"></div>
      <button id="all-recent">All recent worlds</button>
      <button id="decline" aria-label="Close" data-offline>&times;</button>
    </div>
    <div class="notice quiet"><p id="hint"></p></div>
  </div></div>

  <header>
    <h1>
      <svg viewBox="0 0 32 32" aria-hidden="true">
        <rect width="32" height="32" rx="7" fill="#0b6b5d"/><path fill="#fff" d="${GLIDER}"/>
      </svg>
      <span>sparselife</span>
    </h1>
    <dl class="counters">
      ${counter("generation", "Generation")}
      ${counter("population", "Population")}
    </dl>
  </header>

  <div class="toolbar">
    <div class="joined" role="group" aria-label="Running">
      <button id="start" class="lit" aria-keyshortcuts="Space">Start</button>
      <button id="stop" aria-keyshortcuts="Escape">Stop</button>
    </div>
    <div class="joined" role="group" aria-label="One at a time">
      <button id="step" aria-keyshortcuts="N">Step</button>
      <button id="back" aria-keyshortcuts="B">Step back</button>
    </div>
    <div class="joined" role="group" aria-label="Afresh">
      <button id="reset" aria-keyshortcuts="R">Reset</button>
      <button id="clear">Clear</button>
      <button id="random">Random</button>
    </div>
    <div class="speed">
      <label for="speed">Speed</label>
      <input id="speed" type="range" min="0" value="0" autocomplete="off">
      <span id="pace" aria-hidden="true"></span>
    </div>
  </div>

  <div class="stage">
    <canvas id="canvas" tabindex="0" role="application" aria-label="Cells" aria-busy="true"
      aria-description="Arrow keys pan, and mark the middle cell. Enter uses the tool on it."></canvas>
    <textarea id="catcher" tabindex="-1" aria-hidden="true" inputmode="none"></textarea>
    <div class="readings">
      <p id="place"></p>
      <figure id="graph" hidden>
        <svg viewBox="0 0 1000 1000" preserveAspectRatio="none"><polyline id="curve"/></svg>
        <figcaption id="range"></figcaption>
      </figure>
    </div>
    <div class="tools">
      <div class="joined" role="group" aria-label="Tool">
        <button data-tool="draw" aria-pressed="true" aria-keyshortcuts="D">Draw</button>
        <button data-tool="erase" aria-pressed="false" aria-keyshortcuts="E">Erase</button>
        <button data-tool="select" aria-pressed="false" aria-keyshortcuts="S">Select</button>
        <button data-tool="pan" aria-pressed="false" aria-keyshortcuts="P" data-offline>Pan</button>
      </div>
      <div class="joined" role="group" aria-label="History">
        ${icon("undo", "Undo", "Ctrl-Z")}${icon("redo", "Redo", "Ctrl-Y")}
      </div>
    </div>
    <div id="states" class="states" role="group" aria-label="State"></div>
    <div id="bar" class="bar" role="group" aria-label="Selection">
      <div class="joined">
        <button id="select-all">Select all</button>
        <button id="cut">Cut</button>
        <button id="copy">Copy</button>
        <button id="delete">Delete</button>
        <button id="paste">Paste</button>
      </div>
      <div class="joined">
        ${icon("turn-left", "Rotate left", "&lt;")}${icon("turn-right", "Rotate right", "&gt;")}
        ${icon("flip-x", "Flip left and right", "X")}${icon("flip-y", "Flip up and down", "Y")}
      </div>
      <div class="joined">
        <button id="put" aria-keyshortcuts="Enter">Place</button>
        <button id="cancel" aria-keyshortcuts="Escape">Cancel</button>
      </div>
    </div>
    <div class="joined zoom" role="group" aria-label="View">
      <button id="zoom-out" aria-label="Zoom out" aria-keyshortcuts="-"
              data-offline>&minus;</button>
      <button id="zoom-in" aria-label="Zoom in" aria-keyshortcuts="Plus" data-offline>+</button>
      <button id="fit" aria-keyshortcuts="F" data-offline>Fit</button>
      <button id="follow" aria-pressed="false" title="Keep the pattern in view">Follow</button>
    </div>
  </div>

  <aside>
    <section>
      <div class="row title">
        <h2 id="name" dir="auto"></h2>
        <button id="labels" class="snug" aria-haspopup="dialog"
                aria-label="Edit the name, author and comments">Edit</button>
      </div>
      <div class="row">
        <button id="identify" aria-keyshortcuts="I">Identify</button>
        <button id="download" class="snug" data-offline>Download</button>
      </div>
      <div id="about" class="about">
        <dl id="identity" class="facts" aria-live="polite"></dl>
        <details id="more" hidden>
          <summary>More</summary><dl id="infobox" class="facts"></dl>
        </details>
        <p id="author" class="muted" dir="auto"></p>
        <p id="comments" class="muted comments" dir="auto"></p>
      </div>
    </section>

    <section>
      <div class="row">
        <button id="catalogue" aria-haspopup="dialog" aria-keyshortcuts="/">Catalogue</button>
        <button id="recent" aria-haspopup="dialog">Recent</button>
        <button id="open" aria-label="Open a file">Open</button>
      </div>
      <input id="file" type="file" hidden>
      <form id="load" novalidate>
        <label for="text">Paste a pattern</label>
        <div class="row">
          <textarea id="text" rows="2" spellcheck="false" autocapitalize="off" autocomplete="off"
                    placeholder="RLE, an apgcode or any other format"
                    aria-describedby="text-error"></textarea>
          <button class="snug">Load</button>
        </div>
        ${error("text")}
      </form>
    </section>

    <section>
      <form id="jump" novalidate>
        <label for="target">Go to generation</label>
        <div class="row">
          <input id="target" placeholder="5206, 1e9 or 2^100" autocomplete="off"
                 spellcheck="false" enterkeyhint="go" aria-describedby="target-error">
          <button class="snug">Go</button>
        </div>
        ${error("target")}
      </form>
    </section>

    <section>
      <form id="world" novalidate autocomplete="off">
        <div class="row sides">
          <div>
            <label for="shape">World</label>
            <select id="shape">
              <option value="unbounded">Unbounded</option>
              <option value="walled">Walled board</option>
              <option value="torus">Torus</option>
              <option value="other" hidden disabled>As in the rule</option>
            </select>
          </div>
          ${side("width", "Width")}${side("height", "Height")}
        </div>
        ${error("width")}${error("height")}
        <label for="rule">Rule</label>
        <div class="row">
          <input id="rule" list="rules" spellcheck="false" autocapitalize="off"
                 aria-describedby="rule-error">
          <button class="snug">Apply</button>
        </div>
        ${error("rule")}
        <datalist id="rules">
          <option value="B3/S23">Life</option>
          <option value="B36/S23">HighLife</option>
          <option value="B3678/S34678">Day &amp; Night</option>
          <option value="B2/S">Seeds</option>
          <option value="B3/S12345">Maze</option>
          <option value="/2/3">Brian's Brain</option>
          <option value="345/2/4">Star Wars</option>
          <option value="WireWorld"></option>
          <option value="LifeHistory"></option>
          <option value="LifeSuper"></option>
          <option value="LifeInvestigator"></option>
          <option value="Bosco">Bosco's rule, of range 5</option>
          <option value="W30">Wolfram's rule 30</option>
        </datalist>
      </form>
    </section>

    <details>
      <summary>Keys and gestures</summary>
      <dl class="facts">
        <dt>Space</dt><dd>run or pause</dd>
        <dt>N, B, R</dt><dd>next, back, reset</dd>
        <dt>[ ]</dt><dd>slower, faster</dd>
        <dt>+ &minus; F</dt><dd>zoom, as do the wheel and a pinch; fit</dd>
        <dt>Arrows</dt><dd>pan, as do two fingers and a right drag; or move a selection</dd>
        <dt>Shift + arrows</dt><dd>pan by one cell, or move by ten</dd>
        <dt>D, E, S, P</dt><dd>draw, erase, select, pan</dd>
        <dt>1, 2, 3 &hellip;</dt><dd>the state to draw with, if the rule has several</dd>
        <dt>Enter</dt><dd>use the tool on the cell that the arrows mark, or place a paste</dd>
        <dt>Shift + click</dt><dd>place a paste and keep it</dd>
        <dt>&lt; &gt; X Y</dt><dd>rotate, flip</dd>
        <dt>Ctrl + A, X, C, V</dt><dd>select all, cut, copy, paste</dd>
        <dt>Ctrl + Z, Y</dt><dd>undo, redo</dd>
        <dt>I, /</dt><dd>identify, catalogue</dd>
        <dt>Drop a file</dt><dd>load it</dd>
      </dl>
    </details>
  </aside>
</div>

<dialog id="sheet" class="sheet" aria-label="Patterns">
  <form id="seek" class="row top" novalidate>
    <input id="search" aria-label="Search" autocomplete="off" spellcheck="false"
           placeholder="Name, discoverer, p30 or c/7">
    <button type="button" class="snug shut">Close</button>
  </form>
  <div class="scroller">
    <ul id="cards" class="cards"></ul><p id="found" class="muted" role="status"></p>
  </div>
</dialog>

<dialog id="recent-sheet" class="sheet" aria-label="Recent worlds">
  <div class="row top title"><h2>Recent worlds</h2><button class="snug shut">Close</button></div>
  <div class="scroller">
    <ul id="recent-cards" class="cards"></ul><p id="no-recent" class="muted"></p>
  </div>
</dialog>

<dialog id="label-sheet" class="sheet small" aria-label="Name, author and comments">
  <form id="relabel" class="scroller" novalidate autocomplete="off">
    <label for="new-name">Name</label><input id="new-name" dir="auto">
    <label for="new-author">Author</label><input id="new-author" dir="auto">
    <label for="new-comments">Comments</label><textarea id="new-comments" rows="9"></textarea>
    <div class="row">
      <button class="lit">Save</button><button type="button" class="shut">Cancel</button>
    </div>
  </form>
</dialog>`;
