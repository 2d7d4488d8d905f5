// A task's sentences as one row of words. Offsets count code points, as the server's do, and not
// the UTF-16 units by which JavaScript indexes a string.

const segmenter = new Intl.Segmenter("en", { granularity: "word" });

export function slice(text, start, end) {
  return [...text].slice(start, end).join("");
}

/** Words, punctuation marks and the spaces between them, also cut at each of `cuts`. */
export function piecesOf(text, cuts) {
  const letters = [...text];
  const edges = new Set([0, ...cuts]);
  let offset = 0;
  for (const { segment } of segmenter.segment(text)) edges.add((offset += [...segment].length));
  const sorted = [...edges].filter((edge) => edge <= letters.length).sort((a, b) => a - b);
  return sorted.slice(1).map((end, index) => {
    const start = sorted[index];
    const piece = letters.slice(start, end).join("");
    return { start, end, text: piece, isSpace: !piece.trim() };
  });
}

const isPunctuation = (word) => /^\p{P}+$/u.test(word.text);
const endsClause = (word) => /^[,;:.!?()[\]—–“”"]+$/u.test(word.text);

/** Positions are indexes into `list`. Punctuation marks count as words, so they can be marked. */
export class Words {
  constructor({ sentences, sentence, links, is_detection }) {
    // A sentence that cites nothing is judged by itself, and its neighbours are only there to read.
    const markable = sentences.filter(({ id }) => !is_detection || id === sentence);
    this.pieces = markable.flatMap(({ id, text }) => {
      const cuts = links.filter((link) => link.sentence === id).flatMap((l) => [l.start, l.end]);
      return piecesOf(text, cuts).map((piece) => ({ ...piece, sentence: id }));
    });
    this.list = this.pieces.filter((piece) => !piece.isSpace);
    this.list.forEach((word, position) => (word.position = position));
  }

  at(position) {
    return this.list[position];
  }

  /** The first and last word that a stretch of a sentence touches. */
  within(sentence, [start, end] = [0, Infinity]) {
    const touches = (word) => word.sentence === sentence && word.end > start && word.start < end;
    return [this.list.findIndex(touches), this.list.findLastIndex(touches)];
  }

  /** The nearest position that is in the same sentence as `anchor`. */
  near(position, anchor) {
    const [first, last] = this.within(this.at(anchor).sentence);
    return Math.min(Math.max(position, first), last);
  }

  fragment(from, to) {
    return [this.at(Math.min(from, to)).start, this.at(Math.max(from, to)).end];
  }

  step(position, direction) {
    return this.at(position + direction) ? position + direction : position;
  }

  /** The next word, in that direction, that opens or closes a clause. */
  clauseEdge(position, direction) {
    for (let next = position + direction; this.at(next); next += direction) {
      const word = this.at(next);
      const isBreak = (other) => other?.sentence !== word.sentence || endsClause(other);
      const [before, after] = [this.at(next - 1), this.at(next + 1)];
      // Many a claim begins after "found that".
      const isEdge = isBreak(before) || isBreak(after) || before.text === "that";
      if (isEdge && !isPunctuation(word)) return next;
    }
    return position;
  }

  /** The first or last word of the sentence, short of its closing punctuation. */
  sentenceEdge(position, direction) {
    const words = this.list.filter((word) => word.sentence === this.at(position).sentence);
    const isWord = (word) => !isPunctuation(word);
    return (direction < 0 ? words.find(isWord) : words.findLast(isWord))?.position ?? position;
  }
}
