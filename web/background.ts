import { modules, scriptAddress } from "./load";
import { pump } from "./pump";

/** Short enough that a keystroke between two is not felt to wait. */
const SLICE_MILLISECONDS = 8;

/** Where long work is done: in a worker, or where none will start, in slices on the page's own thread. */
export class Background {
  /** What was sent before the worker was up. */
  private readonly early: string[] = [];
  private deliver = (message: string): unknown => this.early.push(message);

  /** `hear` is given nothing if the worker dies. */
  constructor(hear: (replies?: string) => void) {
    void startWorker(hear)
      .catch(() => pump(SLICE_MILLISECONDS, hear))
      .then((deliver) => {
        this.deliver = deliver;
        for (const message of this.early.splice(0)) deliver(message);
      });
  }

  send(message: string): void {
    this.deliver(message);
  }
}

async function startWorker(hear: (replies?: string) => void): Promise<(message: string) => void> {
  const worker = new Worker(await scriptAddress("worker.js"));
  try {
    await new Promise((resolve, reject) => {
      worker.onmessage = resolve;
      worker.onerror = (event) => {
        event.preventDefault();
        reject();
      };
      worker.postMessage(modules);
    });
  } catch (error) {
    worker.terminate();
    throw error;
  }
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = (event) => {
    // The page is unharmed, so this must not reach its own handler of crashes.
    event.preventDefault();
    worker.terminate();
    hear();
  };
  return (message) => worker.postMessage(message);
}
