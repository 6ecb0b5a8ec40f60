/**
 * `split-text.js FIRST REST MAP`: moves the messages that only the second part of the Wasm can reach from the
 * first part's data to the second's. wasm-split leaves all data in the first. MAP is the linker's.
 *
 * Any number that could be an address counts as one, so the error is to keep a text, not to lose one.
 */
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";

const [CODE, DATA] = [10, 11];
const I32_CONST = 0x41;
const END = 0x0b;
/** A compiler may fold `table[index - 1]` into an address a little before the table. */
const BIAS = 64;
const SHORTEST = 12;

const [firstPath, restPath, mapPath] = process.argv.slice(2);
const first = readFileSync(firstPath);
const sections = readSections(first);
const segments = readSegments(sections.get(DATA));
const memory = Buffer.alloc(Math.max(...segments.map(({ address, bytes }) => address + bytes.length)) + BIAS);
for (const { address, bytes } of segments) bytes.copy(memory, address);

const objects = readMap(readFileSync(mapPath, "utf8"));
const owners = new Array(memory.length);
for (const object of objects) owners.fill(object, object.start, object.end);

const reached = new Set(objects.filter((object) => object.isRoot));
const code = sections.get(CODE);
for (let at = 0; at < code.length; at++) reach(readNumber(code, at)[0]);
for (const { start, end } of reached)
  for (let at = start; at + 4 <= end; at += 4) reach(memory.readUInt32LE(at));

const moved = objects.filter((object) => object.isMessage && !reached.has(object));
const isMoved = new Set(moved);
for (const { address, bytes } of segments) {
  for (let at = 0; at < bytes.length; at++) if (isMoved.has(owners[address + at])) bytes[at] = 0;
}
writeFileSync(firstPath, first);
appendFileSync(restPath, dataSection(joined(moved)));

function reach(address) {
  // The address just past a text's end may stand for it too.
  for (const object of [owners[address], owners[address - 1]]) if (object) reached.add(object);
  for (let at = address; at < address + BIAS && at < memory.length; at += 4) {
    if (owners[at] && !owners[at].isMessage) reached.add(owners[at]);
  }
}

/** Each object of data, with its place in memory. */
function readMap(text) {
  const lines = text.slice(text.search(/ DATA$/m)).matchAll(/^ *(\w+) +\w+ +(\w+) {9}\S.*:\((.*)\)$/gm);
  return Array.from(lines, ([, address, size, section]) => {
    const start = Number.parseInt(address, 16);
    const end = Math.min(start + Number.parseInt(size, 16), memory.length);
    const isRoot = !section.startsWith(".rodata") || section.includes("switch.table");
    return { start, end, isRoot, isMessage: !isRoot && isMessage(memory.subarray(start, end)) };
  });
}

/** Words with spaces between, as no lookup table is. A format string has a few marks among them. */
function isMessage(bytes) {
  const isPlain = (byte) => byte === 0x0a || (byte >= 0x20 && byte < 0x7f);
  const words = /[a-z] +[a-z]/i.test(bytes.toString("latin1"));
  return bytes.length >= SHORTEST && words && bytes.filter(isPlain).length >= 0.7 * bytes.length;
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
