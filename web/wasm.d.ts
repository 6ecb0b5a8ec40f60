/** What `src/ui` exports. `scripts/bundle` points this name at wasm-bindgen's output. */
declare module "sandbatch-wasm" {
  export default function init(options: {
    module_or_path: URL | WebAssembly.Module;
  }): Promise<WebAssembly.Exports>;
  export function startPage(root: Element, host: import("./host").Host): Promise<void>;
  export function siteFiles(
    host: Pick<import("./host").Host, "fetchFile">,
    name: string | undefined,
    withSnapshot: boolean,
  ): Promise<string>;
  export function publishedWeights(
    host: Pick<import("./host").Host, "fetchFile">,
  ): Promise<string | undefined>;
  export function ask(
    isCheck: boolean,
    setting: string,
    contents: Uint8Array,
    fileName: string,
    options: string[],
  ): string;
  export class Runner {
    constructor();
    receive(message: string): void;
    /** Works for about this long, and gives the replies, if there are any. */
    work(milliseconds: number): string | undefined;
    isBusy(): boolean;
  }
}
