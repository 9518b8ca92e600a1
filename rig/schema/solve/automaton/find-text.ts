import { literally } from "../../../util/text.js";
import { Alphabet, isWord } from "./alphabet.js";
import { PatternReader } from "./pattern-reader.js";
import { EDGE, type State, States } from "./states.js";

const MOST_STEPS = 500_000;
const LONGEST = 2_000_000;
/** Past this many positions for one length, a text may still be found, but nothing can be proven. */
const MOST_POSITIONS = 300;

export interface TextDemands {
  /** Patterns. */
  passed: string[];
  failed: string[];
  /** Whole texts that it must not be. */
  excluded: string[];
  /** Leaves out the texts that only might fail. "none" then proves nothing. */
  surelyFails: boolean;
  least: number;
  most: number;
}

/** A state, with as much of the last character as `^` and `\b` need. */
interface Position {
  state: State;
  previous: string;
  moves?: { letter: string; to: Position }[];
}

/** The positions that the texts of one length lead to, each with a move that gets there. */
type Layer = Map<Position, { letter: string; from: Position } | undefined>;

const exactly = (text: string): string => `^${literally(text)}$`;

function spelled(layers: Layer[], end: Position): string {
  const letters: string[] = [];
  let position = end;
  for (const layer of layers.toReversed()) {
    const move = layer.get(position);
    if (!move) break;
    letters.push(move.letter);
    position = move.from;
  }
  return letters.reverse().join("");
}

/** Walks all the texts of one length at once. */
class Walk {
  isComplete = true;
  readonly states: States;
  readonly first: Layer;
  private readonly letters: string[];
  private readonly positions = new Map<string, Position>();
  private readonly layers = new Map<string, Layer>();

  constructor(
    { passed, failed, excluded, surelyFails }: TextDemands,
    private readonly spend: (steps: number) => void,
  ) {
    const [states, alphabet] = [new States(spend), new Alphabet()];
    const reader = new PatternReader(states, alphabet);
    const state = states.join("all", [
      ...passed.map((source) => reader.read(source, true)),
      ...[...failed, ...excluded.map(exactly)].map((each) =>
        states.not(reader.read(each, surelyFails)),
      ),
    ]);
    this.states = states;
    this.letters = alphabet.letters(spend);
    this.first = new Map([[{ state, previous: EDGE }, undefined]]);
  }

  /** The same positions always lead to the same object. */
  after(layer: Layer): Layer {
    const from = [...layer.keys()];
    this.spend(from.length);
    const key = from
      .map(({ state, previous }) => `${state.id}${previous}`)
      .sort()
      .join();
    const known = this.layers.get(key);
    if (known) return known;
    const reached: Layer = new Map();
    for (const position of from) {
      for (const { letter, to } of this.movesFrom(position))
        if (!reached.has(to)) reached.set(to, { letter, from: position });
    }
    // Those kept are spread evenly, as neighbours have their first letters in common.
    const stride = Math.ceil(reached.size / MOST_POSITIONS);
    this.isComplete &&= stride <= 1;
    const next: Layer = new Map([...reached].filter((_, index) => index % stride === 0));
    this.layers.set(key, next);
    return next;
  }

  private movesFrom(position: Position): NonNullable<Position["moves"]> {
    position.moves ??= this.letters.flatMap((letter) => {
      const state = position.state.after(letter, position.previous);
      if (state === this.states.never) return [];
      const previous = isWord(letter) ? "a" : " ";
      const to = this.positions.get(state.id + previous) ?? { state, previous };
      this.positions.set(state.id + previous, to);
      return [{ letter, to }];
    });
    return position.moves;
  }
}

/** The shortest text that seems to meet the demands, which must be checked. "none" is a proof. */
export function findText(
  demands: TextDemands,
  spend: (steps: number) => void,
): { value: string } | "none" | "unsure" {
  const walk = new Walk(demands, spend);
  const { states } = walk;
  const isEnd = ({ state, previous }: Position): boolean =>
    state.after(EDGE, previous) === states.always;
  const layers: Layer[] = [];
  const following = new Map<Layer, Layer>();
  const tried = new Set<Layer>();
  let layer = walk.first;
  while (layers.length <= demands.most && layer.size > 0 && !tried.has(layer)) {
    if (states.steps > MOST_STEPS || layers.length > LONGEST) return "unsure";
    if (layers.push(layer) > demands.least) {
      const end = [...layer.keys()].find(isEnd);
      if (end) return { value: spelled(layers, end) };
      tried.add(layer);
    }
    if (!following.has(layer)) following.set(layer, walk.after(layer));
    layer = following.get(layer) as Layer;
  }
  return walk.isComplete ? "none" : "unsure";
}
