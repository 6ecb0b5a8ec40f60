import { pump } from "./pump";

/** Short enough that a keystroke between two is not felt to wait. */
const SLICE_MILLISECONDS = 8;

/** Where long work is done: in slices on the page's own thread. */
export class Background {
  send: (message: string) => void;

  constructor(hear: (replies?: string) => void) {
    this.send = pump(SLICE_MILLISECONDS, hear);
  }
}
