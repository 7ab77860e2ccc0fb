// What the page is showing, and the one conversation with the server that belongs to it.

import { call, INVALID_ARGUMENT, replies } from "./api.js";
import { choicesAfter } from "./choices.js";
import { atPly, fromFragment, newRecord, positionOf, withMove } from "./record.js";

const SOLVER_OPTIONS = { timeLimit: "2s" };
// The server holds this to its own maximum.
const LONG_OPTIONS = { timeLimit: "3600s" };

export class Session {
  /** The game on the board. It changes only once the server has accepted its successor. */
  record = newRecord();
  /** The replies of ListMoves and Analyze for that game. */
  position;
  analysis;
  /** The clicks so far of a move that takes several. */
  taken = [];
  /** "opening", "analyzing", "choosing" (the solver's own move) or "idle". */
  activity = "idle";
  /** `{error, what}` after a failure, where `what` names the input at fault, if any. */
  problem;
  solverSide = "";
  showsScores = true;

  #wanted = this.record;
  #conversation = new AbortController();
  #again;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
  }

  get choices() {
    if (!this.position || this.activity === "choosing") return new Map();
    return choicesAfter(this.taken, this.position, this.analysis);
  }

  /** Shows `record`. With `mayReply` the solver moves even where the record goes on. */
  open(record, { what = "game", mayReply = false } = {}) {
    this.#wanted = record;
    this.problem = undefined;
    this.#converse("opening", what, (signal) => this.#load(record, mayReply, signal));
  }

  openLink(fragment) {
    this.problem = undefined;
    this.#converse("opening", "link", async (signal) => {
      const record = fromFragment(fragment);
      if (record.ply < record.moves.length) {
        await call("ListMoves", { position: positionOf(atPly(record, Infinity)) }, signal);
      }
      await this.#load(record, false, signal);
    });
  }

  goTo(ply) {
    const record = atPly(this.#wanted, ply);
    if (record.ply !== this.#wanted.ply) this.open(record);
  }

  step(plies) {
    this.goTo(this.#wanted.ply + plies);
  }

  play(move) {
    if (this.activity !== "opening") this.open(withMove(this.record, move), { mayReply: true });
  }

  /** One click of a move. A click on a cell already chosen takes the move back to before it. */
  choose(step) {
    if (this.activity === "opening") return;
    const choice = this.choices.get(step);
    if (choice?.move) return this.play(choice.move);
    if (choice) this.taken = [...this.taken, step];
    else if (this.taken.includes(step)) this.taken = this.taken.slice(0, this.taken.indexOf(step));
    this.#onChange();
  }

  undoStep() {
    this.taken = this.taken.slice(0, -1);
    this.#onChange();
  }

  configure({ solverSide, showsScores }) {
    const mayReply = solverSide !== this.solverSide;
    Object.assign(this, { solverSide, showsScores });
    this.open(this.#wanted, { mayReply });
  }

  searchLonger() {
    this.#think({ options: LONG_OPTIONS });
  }

  stop() {
    this.#converse("idle", undefined, async () => {});
  }

  retry() {
    this.#again();
  }

  dismiss() {
    this.problem = undefined;
    this.#onChange();
  }

  async #load(record, mayReply, signal) {
    this.position = await call("ListMoves", { position: positionOf(record) }, signal);
    this.record = this.#wanted = record;
    this.analysis = undefined;
    this.taken = [];
    this.#think({ mayReply });
  }

  #think({ mayReply, options } = {}) {
    const { record, position } = this;
    const question = { position: position.position, options };
    const isSolversTurn = position.toMove === this.solverSide && !position.isOver;
    if (isSolversTurn && (mayReply || record.ply === record.moves.length)) {
      this.#converse("choosing", undefined, async (signal) => {
        const { move } = await call("BestMove", { ...question, options: SOLVER_OPTIONS }, signal);
        this.play(move);
      });
    } else if (this.showsScores || position.isOver) {
      this.#converse("analyzing", undefined, async (signal) => {
        for await (const analysis of replies("Analyze", question, signal)) {
          this.analysis = analysis;
          this.#onChange();
        }
      });
    } else {
      this.stop();
    }
  }

  /** Ends the conversation before it, which stops that search and silences its replies. */
  async #converse(activity, what, talk) {
    this.#conversation.abort();
    const { signal } = (this.#conversation = new AbortController());
    this.#again = () => this.#converse(activity, what, talk);
    this.activity = activity;
    if (!this.problem?.what) this.problem = undefined;
    const talking = talk(signal); // before drawing, so that the server works meanwhile
    this.#onChange();
    try {
      await talking;
    } catch (error) {
      if (!signal.aborted) this.#fail(error, what);
    }
    if (signal.aborted) return;
    this.activity = "idle";
    this.#onChange();
  }

  #fail(error, what) {
    const isBadInput = what && error.code === INVALID_ARGUMENT;
    this.problem = { error, what: isBadInput ? what : undefined };
    this.#wanted = this.record;
    if (!isBadInput) return;
    // Go back to the game that was showing.
    this.#converse("opening", undefined, (signal) => this.#load(this.record, false, signal));
  }
}
