// What the page's scripts pass around. docs/routes.md describes the views that the laptop sends.

/** A row and a column, or a column and a depth from its base. */
type Place = number[];
type Tile = number[];
type Drawn = { tile: Tile; values: number[] };
type Placement = Place[];
type Action = { type: string; [key: string]: unknown };

interface Position {
  game: string;
  grid?: (number | null)[][];
  tiles?: { tile: Tile; at: Placement }[];
  drawn?: Drawn;
  columns?: string[][];
  reserve?: string[];
  row?: string[];
  stock?: number;
  removed?: string[];
}

/** A solitaire's move: from one column to another, counted from 1, or one of the other kinds. */
type Move = number[] | { remove?: string[]; move?: string; to?: number; draw?: boolean };

interface Photo {
  size: number[];
  outlines: { at: Place; points: number[][] }[];
  drawn_outline?: number[][];
  url?: string;
  current?: boolean;
}

interface Seat {
  name: string;
  key: string;
  waits: "offer" | "doubt" | "rule" | "part" | "photo" | "die" | "lay" | null;
  counts: boolean;
  rounds: (number | null)[];
  total: number;
  points: number;
  aided: boolean;
  position: Position;
  moves: number;
  stock: Tile[];
  photo: Photo | null;
  problems: { code: string; message: string; places: Place[] }[];
  doubts: { at: Place | null; message: string; candidates: (number | string | null)[]; pair?: Placement }[];
  questions: { code: string; message: string; choices: { label: string }[] }[];
  offer: { reason: string; position: Position; differs?: Place[] } | null;
  // Of a square:
  score?: number;
  lines?: { title: string; hand_title: string | null; points: number; cells: Place[] }[];
  unfillable?: { place: Placement; reason: string }[];
  needs?: { kind: string; cells: Place[]; titles: string[]; hands: { points: number; values: number[][] }[] }[];
  room?: Placement[];
  placements?: Placement[];
  waiting?: Drawn[];
  done?: boolean;
  // Of a solitaire:
  legal?: Move[];
  face_down?: number;
}

interface Round {
  open: boolean;
  can_correct: boolean;
  stock: Tile[];
  called: Tile[];
  line: { tile: Tile; taker: number | null }[];
  order: number[];
  picker: number | null;
}

interface View {
  id: string;
  version: number;
  stamp: string;
  game: string;
  title: string;
  mode: "solo" | "same-tile" | "draft" | "results";
  rules: Record<string, string>;
  sample: boolean;
  deal: number | null;
  dealt: boolean;
  guided: boolean;
  retry: boolean;
  status: "playing" | "finished" | "won" | "lost";
  news: { lines: string[]; tone: "plain" | "good" | "warning" };
  undo: string | null;
  redo: boolean;
  seats: Seat[];
  winners: number[];
  next: string | null;
  round: Round | null;
  standings: { seat: number; place: number; shared: boolean; decided_by: { hand: string; count: number } | null }[] | null;
}

interface Hint {
  message: string;
  options?: { place?: Placement; expected_score?: number; message?: string; helps?: { cells: Place[] }[]; step?: string; win_chance?: number }[];
  pick?: number;
  moves?: Move[];
  /** The position after each move. */
  after?: Position[];
  steps?: string[];
  reasons?: string[];
  status?: string;
  win_chance?: number;
}

/** What was played in a turn, or what the hint would have played. */
type Play = { place?: Placement; expected_score?: number; moves?: Move[] };

interface Turn {
  index: number;
  number: number;
  position: Position;
  chosen: Play;
  best: Play | null;
  cost: number | null;
  why?: string;
  marked?: Place[];
}

/** What belongs to one position, and is dropped when that changes. */
interface Passing {
  hint?: Hint;
  /** Which of the hint's options is shown. */
  step?: number;
  askedUnasked?: boolean;
  /** Whether a phone that is passed round has just turned to this seat. */
  turnedTo?: boolean;
  /** The cell for the first half of a tile that is being laid. */
  first?: Place;
  /** The line that is lit. */
  lit?: number;
}

/** What is drawn on a position, besides its pieces. */
interface Marks {
  doubts?: Place[];
  problems?: Place[];
  lit?: Place[];
  /** Two cells each, which may be one tile. */
  pairs?: Placement[];
  /** Empty cells to show, and those of them that can be played. */
  room?: Place[];
  open?: Place[];
  /** Cells from which every place leaves the square unfillable. */
  spoiling?: Place[];
  /** Whether the companion has dealt the tiles, so that none can be missing. */
  dealt?: boolean;
  /** A tile that is not laid yet, or half of one. */
  ghost?: Drawn & { at: Placement };
  first?: { at: Place; value: string };
  move?: Move;
  /** Makes every place a button. */
  onTap?: (place: Place) => unknown;
  /** The most pixels for a cell. */
  size?: number;
}

interface Drawing {
  frame: number[];
  parts: unknown[];
  targets: { place: Place; area: number[]; label: string }[];
  summary: string;
}

/** All that differs between the ways in which pieces lie. An `unknown` is content for the page. */
interface Layout {
  cellPixels: { table: number; figure: number };
  draw(position: Position, marks: Marks): Drawing;
  contentAt(position: Position, place: Place): number | string | null | undefined;
  tap(place: Place): unknown;
  marks(): Marks;
  /** The card that says what to do next. */
  turn(): unknown;
  /** What stands beside the table, such as the scoring lines. */
  details?(): unknown;
  /** Whether a player has to act before a shared round is of interest again. */
  hasWork(seat: Seat): boolean;
  afterAction?(action: Action): unknown;
  /** By a question's code, what opens the sheet in which it is answered. */
  answers?: Record<string, () => unknown>;
  /** The large figure at the top, and its unit. */
  tally(seat: Seat): [number, string];
  tapAdvice(seat: Seat, view: View): string | false;
  /** What a player should know before going on from a position that breaks the rules. */
  caveat?(position: Position): unknown;
  /** What is called out when the game is over. */
  lastWords(seat: Seat, view: View): string | false;
  /** Whether a numbered deal can be played with real tiles too. */
  dealsForTable?: boolean;
  /** The lesson of a guided game. */
  guide?(seat: Seat): unknown;
  /** How the review draws and names a turn. */
  turnMarks(turn: Turn, play: Play): Marks;
  turnTitle(turn: Turn): string;
  turnCaption(play: Play): string | undefined;
  isReadyForHint(seat: Seat): boolean;
  getReadyForHint?(): void;
  /** Scrolls to what the hint points at. */
  showHint?(): void;
  /** A hint's headline, its details, and then its buttons. */
  hintParts(hint: Hint, step: number): unknown[];
}

/** The elements of the templates that are more than a plain HTMLElement. */
type ElementsById = Record<"undo" | "redo" | "take-back" | "hint" | "start" | "start-live" | "learn", HTMLButtonElement> &
  Record<"auto-hint" | "speak" | "mirrored" | "set-name" | "number" | "my-name", HTMLInputElement> &
  Record<"new" | "rules" | "set-up", HTMLAnchorElement> &
  Record<"cameras" | "side", HTMLSelectElement> & {
    "new-game": HTMLFormElement;
    "phone-help": HTMLDetailsElement;
    remote: HTMLImageElement;
    video: HTMLVideoElement;
    view: HTMLFieldSetElement;
  };
