/** The files that `web/build/one-file.js` put inside the page: by path, gzipped, in base64. */
import { unpacked } from "./download";

const element = document.getElementById("inlined");
const files = new Map<string, string>(JSON.parse(element?.textContent ?? "[]"));
element?.remove();

export const isOneFile = element !== null;

export async function inlined(path: string): Promise<Blob | undefined> {
  const encoded = files.get(path.replace(/^\.\//, ""));
  if (encoded === undefined) return undefined;
  const characters = atob(encoded);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return unpacked(new Blob([bytes]));
}
