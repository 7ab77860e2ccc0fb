// What the page is showing, and the conversations with the server that belong to it.

import { Conversation, call } from "./api.js";
import { asAdvice, choicesAfter } from "./choices.js";
import { INVALID_ARGUMENT } from "./errors.js";
import {
  atPly,
  fromFragment,
  hasVariation,
  isSameGame,
  newRecord,
  positionOf,
  readKomi,
  withGame,
  withMove,
} from "./record.js";
import { replies } from "./source.js";
import { startOf } from "./words.js";

const SOLVER_OPTIONS = { softTimeLimit: "2s" };
const LINE_OPTIONS = { timeLimit: "0.5s" };
// The server holds this to its own maximum.
const LONG_OPTIONS = { timeLimit: "3600s" };
// A pointer that only crosses a move asks nothing.
const POINTING_MILLISECONDS = 120;

export class Session {
  /** The game on the board. It changes only once the server has accepted `wanted`. */
  record = newRecord();
  wanted = this.record;
  /** The replies of ListMoves and Analyze for the board, and of Review for the game. */
  position;
  analysis;
  review;
  isReviewing = false;
  /** On a published site, where its tables leave the board in doubt: `{brief, text, command}`. */
  edge;
  /** There the solver may have no move. */
  isSolverStuck = false;
  /** `{moves, evaluation}`: the moves up to the one pointed at, and what follows them. */
  pointed;
  /** The clicks so far of a move that takes several. */
  taken = [];
  /** "opening", "analyzing", "choosing" (the solver's own move) or "idle". */
  activity = "idle";
  /** `{solverSide, showsScores, opponent}`, where `opponent` has fields of BestMove. */
  settings;

  #aboutBoard = new Conversation();
  #aboutGame = new Conversation();
  #aboutPointed = new Conversation();
  /** By conversation, `{error, what, again}`. `what` names the input at fault, if any. */
  #failures = new Map();
  #onChange;

  constructor(settings, onChange) {
    this.settings = settings;
    this.#onChange = onChange;
  }

  get choices() {
    if (!this.position || this.activity === "choosing") return new Map();
    return choicesAfter(this.taken, this.position, this.analysis);
  }

  get problem() {
    return this.#failures.get(this.#aboutBoard) ?? this.#failures.get(this.#aboutGame);
  }

  get isSolversTurn() {
    return this.position.toMove === this.settings.solverSide && !this.position.isOver;
  }

  /** The solver's colour is its own, unless it is stuck or a review is being tried out. */
  get mayMove() {
    return !this.isSolversTurn || this.isSolverStuck || this.#isUnderReview;
  }

  /** Shows `record`. The options are those of `#open`. */
  open(record, options) {
    this.wanted = record;
    this.#open(async () => record, options);
  }

  openLink(fragment, { isPlayed = false, ...options } = {}) {
    const read = async (signal) => {
      const record = fromFragment(fragment);
      // The server puts in any forced pass that is left out, and the page must count it.
      const played = async (moves) => {
        const request = { position: positionOf(record, []), record: moves.join(" ") };
        return moves.length ? (await call("ListMoves", request, signal)).recorded : moves;
      };
      const moves = await played(record.moves);
      const line = hasVariation(record) ? await played(record.line) : moves;
      const isAtEnd = record.ply === record.line.length;
      return atPly({ ...record, moves, line, isPlayed }, isAtEnd ? Infinity : record.ply);
    };
    this.#open(read, { what: "link", ...options });
  }

  /** A position as a person wrote it. */
  openPosition(text, onOpen) {
    const record = newRecord({ ...this.wanted, start: text });
    const read = async (signal) => {
      const { position } = await call("ListMoves", { position: positionOf(record) }, signal);
      return { ...record, start: position.text };
    };
    this.#open(read, { what: "position", mayResume: true, onOpen });
  }

  /** Moves as a person wrote them, from the same start. */
  openMoves(text, onOpen) {
    const record = newRecord(this.wanted);
    const read = async (signal) => {
      const request = { position: positionOf(record), record: text };
      const { recorded, komi = record.komi } = await call("ListMoves", request, signal);
      return withGame({ ...record, komi }, recorded);
    };
    this.#open(read, { what: `game from ${startOf(this.record, this.position)}`, onOpen });
  }

  /** A komi as a person wrote it, for the same game. */
  openKomi(text, onOpen) {
    const { wanted } = this;
    const read = async () => (this.wanted = { ...wanted, komi: readKomi(text) });
    this.#open(read, { mayReply: this.activity === "choosing", onOpen });
  }

  goTo(ply) {
    const record = atPly(this.wanted, ply);
    if (record.ply !== this.wanted.ply) this.open(record, { mayResume: record.isPlayed });
  }

  /** As `goTo`, but leaves any variation. */
  goToGame(ply) {
    this.open(atPly(withGame(this.record, this.record.moves), ply));
  }

  /** In a game against the solver, from one of your turns to another. */
  step(plies) {
    const { ply, isPlayed } = this.wanted;
    const isSameMover = (ply + plies - this.record.ply) % 2 === 0;
    const isAgainstSolver = isPlayed && this.settings.solverSide && !this.#isUnderReview;
    const isSolvers = isSameMover === (this.position?.toMove === this.settings.solverSide);
    this.goTo(ply + (isAgainstSolver && isSolvers ? 2 * plies : plies));
  }

  adoptVariation() {
    this.open({ ...this.record, moves: this.record.line });
  }

  /** A person's move. */
  play(move) {
    if (this.activity !== "opening" && this.mayMove) this.#play(move);
  }

  /** One click of a move. A click on a cell already chosen takes the move back to before it. */
  choose(step) {
    if (this.activity === "opening" || !this.mayMove) return;
    const choice = this.choices.get(step);
    if (choice?.move) return this.play(choice.move);
    if (choice) this.taken = [...this.taken, step];
    else if (this.taken.includes(step)) this.taken = this.taken.slice(0, this.taken.indexOf(step));
    this.point();
  }

  undoStep() {
    this.taken = this.taken.slice(0, -1);
    this.point();
  }

  /** Asks for the line that follows `moves`, which are from the start. With none, forgets it. */
  async point(moves) {
    const signal = this.#aboutPointed.begin();
    this.pointed = undefined;
    this.#onChange();
    if (!moves || !this.settings.showsScores) return;
    await new Promise((resolve) => setTimeout(resolve, POINTING_MILLISECONDS));
    try {
      const request = this.#asking(positionOf(this.record, moves), LINE_OPTIONS);
      this.pointed = { moves, ...(await call("Evaluate", request, signal)) };
    } catch {
      return; // nobody waits for this line, and the next click reports a server that is gone
    }
    this.#onChange();
  }

  pointAtNext(move) {
    this.point(move && [...this.record.line.slice(0, this.record.ply), move]);
  }

  configure(settings) {
    const isSameSide = settings.solverSide === this.settings.solverSide;
    this.settings = settings;
    this.open(this.wanted, { mayReply: this.activity === "choosing" && isSameSide });
  }

  /** The solver has been given a side, and takes its turn if the board is at the end of a game. */
  handOver() {
    const { ply, line } = this.wanted;
    if (ply === line.length && !this.#isUnderReview) this.letSolverMove();
  }

  letSolverMove() {
    this.open(this.wanted, { mayReply: true });
  }

  searchLonger() {
    this.#think({ options: LONG_OPTIONS });
  }

  stop() {
    this.#converse("idle", undefined, async () => {});
  }

  /** A review that was cut short stays on view until this one has got further. */
  async startReview() {
    const signal = this.#aboutGame.begin();
    const position = positionOf(this.record, this.record.moves);
    this.isReviewing = true;
    this.#failures.delete(this.#aboutGame);
    this.#onChange();
    try {
      for await (const review of replies("Review", this.#asking(position), signal)) {
        if (review.positionsLeft > this.review?.positionsLeft) continue;
        this.review = review;
        this.#onChange();
      }
    } catch (error) {
      if (signal.aborted) return;
      this.#failures.set(this.#aboutGame, { error, again: () => this.startReview() });
    }
    if (!signal.aborted) this.stopReview();
  }

  stopReview() {
    this.#aboutGame.end();
    this.isReviewing = false;
    this.#onChange();
  }

  closeReview() {
    this.review = undefined;
    this.#failures.delete(this.#aboutGame);
    this.stopReview();
  }

  retry() {
    for (const { again } of [...this.#failures.values()]) again();
  }

  dismiss() {
    this.#failures.delete(this.#aboutBoard);
    this.#onChange();
  }

  get #isUnderReview() {
    return Boolean(this.review) || this.isReviewing;
  }

  /** It goes on with the game at its end, or after a take-back. Elsewhere it is a variation. */
  #play(move) {
    const { record } = this;
    const { line, ply } = record;
    const isPlayed = Boolean(this.settings.solverSide);
    const isInPlay = ply === line.length || (isPlayed && record.isPlayed);
    const goesOn = isInPlay && !this.#isUnderReview && !hasVariation(record);
    const next = goesOn
      ? withGame({ ...record, isPlayed }, [...line.slice(0, ply), move])
      : withMove(record, move);
    this.open(next, { mayReply: true, mayPass: true });
  }

  /**
   * Shows the record that `read` gives.
   *   what       the input to blame if it is refused
   *   mayReply   the solver takes its turn
   *   mayResume  the same, but only at the end of a game that is not under review
   *   mayPass    a forced pass is played
   *   onOpen     is called once it is accepted
   */
  #open(read, { what = "game", ...options } = {}) {
    this.#failures.delete(this.#aboutBoard);
    this.#converse("opening", what, async (signal) => {
      await this.#load(await read(signal), signal, options);
    });
  }

  async #load(record, signal, { mayReply, mayResume, mayPass, onOpen } = {}) {
    const position = await call("ListMoves", { position: positionOf(record) }, signal);
    if (!isSameGame(record, this.record)) this.closeReview();
    this.#aboutPointed.end();
    this.record = this.wanted = record;
    this.position = position;
    this.analysis = this.pointed = this.edge = undefined;
    this.isSolverStuck = false;
    this.taken = [];
    onOpen?.();
    const isAtEnd = record.ply === record.line.length && !this.#isUnderReview;
    if (mayPass && position.moves.length === 1 && position.moves[0] === "pass") this.#play("pass");
    else this.#think({ mayReply: mayReply || (mayResume && isAtEnd) });
  }

  #asking(position, options) {
    return { position, options: { ...options, komi: this.record.komi } };
  }

  #think({ mayReply, options }) {
    const { toMove, isOver } = this.position;
    // With the moves, as a table's bound or line carries along them.
    const position = positionOf(this.record);
    if (mayReply && this.isSolversTurn) {
      const request = { ...this.#asking(position, SOLVER_OPTIONS), ...this.settings.opponent };
      this.#converse("choosing", undefined, async (signal) => {
        const { move, edge } = await call("BestMove", request, signal);
        if (move) return this.#play(move);
        this.edge = edge;
        this.isSolverStuck = true;
        this.#think({});
      });
    } else if (this.settings.showsScores || isOver) {
      this.#converse("analyzing", undefined, async (signal) => {
        for await (const analysis of replies("Analyze", this.#asking(position, options), signal)) {
          this.analysis = asAdvice(analysis, toMove);
          this.edge = analysis.edge;
          this.#onChange();
        }
      });
    } else {
      this.stop();
    }
  }

  async #converse(activity, what, talk) {
    const signal = this.#aboutBoard.begin();
    this.activity = activity;
    if (!this.problem?.what) this.#failures.delete(this.#aboutBoard);
    const talking = talk(signal); // before drawing, so that the server works meanwhile
    this.#onChange();
    try {
      await talking;
    } catch (error) {
      if (!signal.aborted) this.#fail(error, what, () => this.#converse(activity, what, talk));
    }
    if (signal.aborted) return;
    this.activity = "idle";
    this.#onChange();
  }

  #fail(error, what, again) {
    const isBadInput = what && error.code === INVALID_ARGUMENT;
    this.#failures.set(this.#aboutBoard, { error, what: isBadInput ? what : undefined, again });
    this.wanted = this.record;
    if (!isBadInput) return;
    // Go back to the game that was showing.
    this.#converse("opening", undefined, (signal) => this.#load(this.record, signal));
  }
}
