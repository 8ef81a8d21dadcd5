import type { Graph, Term } from "../graph.ts";

/** A variable or a field, while a program is being read. */
export interface Cell {
  term: Term;
}

/** Assigns to cells, and turns a branch into a choice for each cell that either side changes. */
export class Cells {
  readonly #graph: Graph;
  /** What the side being read has replaced. */
  #before = new Map<Cell, Term>();
  /** Cells made on that side, which end with it. */
  #own = new Set<Cell>();

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  local(term: Term): Cell {
    const cell = { term };
    this.#own.add(cell);
    return cell;
  }

  set(cell: Cell, term: Term): void {
    if (!this.#own.has(cell) && !this.#before.has(cell)) this.#before.set(cell, cell.term);
    cell.term = term;
  }

  /** Reads both sides, each from the state before either. */
  branch<Result>(condition: Term, yes: () => Result, no: () => Result): [Result, Result] {
    const [first, second] = [this.#attempt(yes), this.#attempt(no)];
    for (const cell of new Set([...first.after.keys(), ...second.after.keys()]))
      this.set(
        cell,
        this.#graph.choose(
          condition,
          first.after.get(cell) ?? cell.term,
          second.after.get(cell) ?? cell.term,
        ),
      );
    return [first.result, second.result];
  }

  #attempt<Result>(side: () => Result): { result: Result; after: Map<Cell, Term> } {
    const outer = [this.#before, this.#own] as const;
    [this.#before, this.#own] = [new Map(), new Set()];
    const result = side();
    const after = new Map<Cell, Term>();
    for (const [cell, term] of this.#before) {
      after.set(cell, cell.term);
      cell.term = term;
    }
    [this.#before, this.#own] = outer;
    return { result, after };
  }
}
