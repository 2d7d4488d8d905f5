// Mouse, pen and touch for the span editor: drag over words, pick two, or drag an edge's handle.

export function followPointer(editor, surface) {
  let gesture = null;

  // A space counts as the word before it, so that a drag never falls between two words.
  function wordAt({ clientX, clientY }) {
    const nodes = document.elementsFromPoint(clientX, clientY);
    const piece = nodes.find((node) => node.parentElement?.matches(".marking .sentence"));
    const word = piece?.dataset.word ?? piece?.previousElementSibling?.dataset.word;
    return word === undefined ? null : Number(word);
  }

  surface.addEventListener("pointerdown", (event) => {
    const { edge } = event.target.dataset;
    const word = wordAt(event);
    if (event.button !== 0 || (edge === undefined && word === null)) return;
    gesture = { from: word, edge: edge && Number(edge), hasMoved: false };
    surface.setPointerCapture(event.pointerId);
  });

  surface.addEventListener("pointermove", (event) => {
    const word = wordAt(event);
    if (word === null) return;
    if (!gesture) return editor.preview(word);
    if (gesture.edge !== undefined) {
      gesture.hasMoved = editor.moveEdge(gesture.edge, word, gesture.hasMoved) || gesture.hasMoved;
    } else if (gesture.hasMoved || word !== gesture.from) {
      gesture.hasMoved = true;
      editor.select(gesture.from, word);
    }
  });

  surface.addEventListener("pointerup", (event) => {
    if (gesture && gesture.edge === undefined) {
      if (event.shiftKey) editor.join();
      if (gesture.hasMoved) editor.mark();
      else editor.pick(gesture.from);
    }
    gesture = null;
  });

  // The browser took the gesture for scrolling.
  surface.addEventListener("pointercancel", () => {
    if (gesture?.hasMoved) editor.cancel();
    gesture = null;
  });
}
