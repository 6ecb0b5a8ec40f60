/** What `web/build/page.js` knows of the build. */
declare const BUILD: {
  /** A hash of the code. Each part of the Wasm carries it too. */
  version: string;
  /** The file to fetch for each part of the Wasm. A development build has no second part. */
  first: WasmFile;
  rest?: WasmFile;
};

interface WasmFile {
  name: string;
  size: number;
}
