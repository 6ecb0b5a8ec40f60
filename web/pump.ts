import { Runner } from "sandbatch-wasm";

/**
 * Runs `src/ui/worker/runner.rs` in slices of `milliseconds`, so that a newer message can come between
 * two. It gives the function that takes those messages.
 */
export function pump(milliseconds: number, reply: (replies: string) => void): (message: string) => void {
  const runner = new Runner();
  let isDue = false;
  const wake = () => {
    if (isDue || !runner.isBusy()) return;
    isDue = true;
    setTimeout(slice);
  };
  const slice = () => {
    isDue = false;
    const replies = runner.work(milliseconds);
    if (replies) reply(replies);
    wake();
  };
  return (message) => {
    runner.receive(message);
    wake();
  };
}
