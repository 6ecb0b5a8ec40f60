/**
 * `split-data.js FIRST REST MAP`: moves the constants that only the second part of the Wasm uses, such as its
 * messages, from the first part to the second. wasm-split leaves all data in the first. MAP is the linker's.
 *
 * An object moves only if the second part plainly has its address, and nothing in the first part could be an
 * address in or near it. So the error is to keep one, and not to lose one.
 */
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";

const [CODE, DATA] = [10, 11];
const I32_CONST = 0x41;
const END = 0x0b;
/** A compiler may fold `table[index - 1]` into an address a little before the table. */
const BIAS = 64;
const SMALLEST_TABLE = 32;

const [firstPath, restPath, mapPath] = process.argv.slice(2);
const first = readFileSync(firstPath);
const sections = readSections(first);
const segments = readSegments(sections.get(DATA));
const memory = Buffer.alloc(Math.max(...segments.map(({ address, bytes }) => address + bytes.length)) + BIAS);
for (const { address, bytes } of segments) bytes.copy(memory, address);

const objects = readMap(readFileSync(mapPath, "utf8"));
const owners = new Array(memory.length);
for (const object of objects) owners.fill(object, object.start, object.end);

const early = withPointees([...objects.filter(({ isRoot }) => isRoot), ...maybeUsedBy(sections.get(CODE))]);
const late = withPointees(plainlyUsedBy(readSections(readFileSync(restPath)).get(CODE)));
const moved = objects.filter((object) => late.has(object) && !early.has(object));
const isMoved = new Set(moved);
for (const { address, bytes } of segments) {
  for (let at = 0; at < bytes.length; at++) if (isMoved.has(owners[address + at])) bytes[at] = 0;
}
writeFileSync(firstPath, first);
appendFileSync(restPath, dataSection(joined(moved)));

function maybeUsedBy(code) {
  const addresses = new Set();
  for (let at = 0; at < code.length; at++) addresses.add(readNumber(code, at)[0]);
  const used = [];
  for (const address of addresses) {
    // The address just past an object's end may stand for it too.
    used.push(owners[address], owners[address - 1]);
    if (address > memory.length) continue;
    used.push(...new Set(owners.slice(address, address + BIAS).filter((object) => object?.isTable)));
  }
  return used;
}

function plainlyUsedBy(code) {
  const used = [];
  for (let at = code.indexOf(I32_CONST); at >= 0; at = code.indexOf(I32_CONST, at + 1)) {
    const [address] = readNumber(code, at + 1);
    if (owners[address]?.start === address) used.push(owners[address]);
  }
  return used;
}

function withPointees(some) {
  const all = new Set(some.filter(Boolean));
  for (const { start, end } of all) {
    for (let at = Math.ceil(start / 4) * 4; at + 4 <= end; at += 4) {
      const pointee = owners[memory.readUInt32LE(at)];
      if (pointee) all.add(pointee);
    }
  }
  return all;
}

/** Each object of data, with its place in memory. */
function readMap(text) {
  const lines = text.slice(text.search(/ DATA$/m)).matchAll(/^ *(\w+) +\w+ +(\w+) {9}(\S.*):\((.*)\)$/gm);
  return Array.from(lines).flatMap(([, address, size, file, section]) => {
    const start = Number.parseInt(address, 16);
    const end = Math.min(start + Number.parseInt(size, 16), memory.length);
    if (file === "<internal>") return mergedStrings(start, end);
    const isRoot = !section.startsWith(".rodata") || section.includes("switch.table");
    return { start, end, isRoot, isTable: end - start >= SMALLEST_TABLE };
  });
}

/** The linker gathers all that ends in its only zero, as format strings do, into one object. */
function mergedStrings(from, to) {
  const strings = [];
  for (let start = from; start < to; start = strings.at(-1).end) {
    strings.push({ start, end: memory.indexOf(0, start) + 1 });
  }
  return strings;
}

function joined(objects) {
  const runs = [];
  for (const { start, end } of objects) {
    if (runs.at(-1)?.end === start) runs.at(-1).end = end;
    else runs.push({ start, end });
  }
  return runs;
}

function dataSection(runs) {
  const parts = runs.flatMap(({ start, end }) => [
    Buffer.from([0, I32_CONST, ...number(start), END, ...number(end - start)]),
    memory.subarray(start, end),
  ]);
  const body = Buffer.concat([Buffer.from(number(runs.length)), ...parts]);
  return Buffer.concat([Buffer.from([DATA, ...number(body.length)]), body]);
}

function readSections(wasm) {
  const all = new Map();
  for (let at = 8; at < wasm.length; ) {
    const [size, start] = readNumber(wasm, at + 1);
    all.set(wasm[at], wasm.subarray(start, start + size));
    at = start + size;
  }
  return all;
}

/** Each one's `bytes` are the module's own, not a copy. */
function readSegments(section) {
  const all = [];
  for (let [count, at] = readNumber(section, 0); count > 0; count--) {
    if (section[at] !== 0 || section[at + 1] !== I32_CONST)
      throw new Error("a data segment has no plain address");
    const [address, end] = readNumber(section, at + 2);
    const [size, start] = readNumber(section, end + 1);
    all.push({ address, bytes: section.subarray(start, start + size) });
    at = start + size;
  }
  return all;
}

/** A LEB128 number that is not negative, and where it ends. */
function readNumber(bytes, start) {
  let [value, at] = [0, start];
  do value += (bytes[at] & 0x7f) * 128 ** (at - start);
  while (bytes[at++] & 0x80 && at < start + 5);
  return [value, at];
}

/** It reads the same as a signed and as an unsigned LEB128 number. */
function number(value) {
  return value < 0x40 ? [value] : [(value & 0x7f) | 0x80, ...number(value >> 7)];
}
