/** Reads the cells of a packed array from its bytes, and no more of them than are asked for. */
import { endianness } from "node:os";
import type { Json, Packed, PackedType, Value } from "../protocol/values";

/** They take no bytes, so nothing else bounds them. */
const MOST_EMPTY_ROWS = 1_000_000;

type Cell = number | string | boolean;

/** What JSON has no number for is a text, as it is in Python's other values. */
const whole = (number: bigint): Cell => (Number.isSafeInteger(Number(number)) ? Number(number) : String(number));

const UNWRITABLE = new Map(Object.entries({ nan: NaN, inf: Infinity, "-inf": -Infinity, "-0.0": -0 }));

function real(number: number): Cell {
  if (Number.isFinite(number) && !Object.is(number, -0)) return number;
  return [...UNWRITABLE].find(([, other]) => Object.is(number, other))![0];
}

const CELL_TYPES: Record<PackedType, [size: number, read: (bytes: Buffer, at: number) => Cell]> = {
  bool: [1, (bytes, at) => bytes.readUInt8(at) !== 0],
  int8: [1, (bytes, at) => bytes.readInt8(at)],
  int16: [2, (bytes, at) => bytes.readInt16LE(at)],
  int32: [4, (bytes, at) => bytes.readInt32LE(at)],
  int64: [8, (bytes, at) => whole(bytes.readBigInt64LE(at))],
  uint8: [1, (bytes, at) => bytes.readUInt8(at)],
  uint16: [2, (bytes, at) => bytes.readUInt16LE(at)],
  uint32: [4, (bytes, at) => bytes.readUInt32LE(at)],
  uint64: [8, (bytes, at) => whole(bytes.readBigUInt64LE(at))],
  float32: [4, (bytes, at) => real(bytes.readFloatLE(at))],
  float64: [8, (bytes, at) => real(bytes.readDoubleLE(at))],
};

/** One that a damaged file has is not, and so shows as nothing. */
export function isPacked(value: Value | undefined): value is Packed {
  if ((value as Partial<Packed> | null | undefined)?.$lg !== "packed") return false;
  const { type, shape, base64, first = 0 } = value as Packed;
  if (!Object.hasOwn(CELL_TYPES, type) || typeof base64 !== "string" || !Array.isArray(shape)) return false;
  const areCounts = shape.length > 0 && [first, ...shape].every((count) => Number.isInteger(count) && count >= 0);
  const room = Buffer.byteLength(base64, "base64") / CELL_TYPES[type][0];
  return (
    areCounts && first + cellsIn(shape) <= room && cellsIn(shape.filter(Boolean)) <= Math.max(room, MOST_EMPTY_ROWS)
  );
}

const cellsIn = (shape: number[]): number => shape.reduce((product, length) => product * length, 1);

function cellsOf({ type, base64, first = 0 }: Packed, start: number, count: number): Cell[] {
  const [size, read] = CELL_TYPES[type];
  const [from, to] = [(first + start) * size, (first + start + count) * size];
  // Four characters stand for three bytes.
  const bytes = Buffer.from(base64.slice(Math.floor(from / 3) * 4, Math.ceil(to / 3) * 4), "base64");
  return Array.from({ length: count }, (_, at) => read(bytes, (from % 3) + at * size));
}

/** A row, or in a flat array one cell in the form that Python's own number would have. */
export function packedItem(array: Packed, index: number): Value {
  const shape = array.shape.slice(1);
  if (shape.length > 0) return { ...array, shape, first: (array.first ?? 0) + index * cellsIn(shape) };
  const cell = cellsOf(array, index, 1)[0]!;
  if (!array.type.startsWith("float"))
    return typeof cell === "string" ? { $lg: "int", label: "int", value: cell } : cell;
  const value = array.type === "float32" && typeof cell === "number" ? shortest(cell) : cell;
  return typeof value === "number" && !Number.isInteger(value) ? value : { $lg: "float", label: "float", value };
}

const CELL_ARRAYS = {
  bool: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** An edit's lists, packed again. Nothing if they are ragged, or a cell does not fit the type. */
export function packed(type: string, lists: Json): Packed | undefined {
  if (!Object.hasOwn(CELL_ARRAYS, type) || endianness() !== "LE") return undefined;
  const shape: number[] = [];
  let cells = [lists];
  while (Array.isArray(cells[0])) {
    const { length } = cells[0];
    if (!cells.every((row) => Array.isArray(row) && row.length === length)) return undefined;
    shape.push(length);
    cells = cells.flat();
  }
  const array = new CELL_ARRAYS[type as PackedType](cells.length);
  const fits = cells.every((cell, at) => {
    const text = typeof cell === "string" ? cell : "";
    if (type === "bool") return typeof cell === "boolean" && (array[at] = Number(cell)) >= 0;
    if (type.startsWith("float")) {
      array[at] = typeof cell === "number" ? cell : (UNWRITABLE.get(text) ?? 0);
      return typeof cell === "number" || UNWRITABLE.has(text);
    }
    if (!Number.isSafeInteger(cell) && !/^-?\d+$/.test(text)) return false;
    const number = type.endsWith("64") ? BigInt(cell as number) : Number(cell);
    array[at] = number;
    return array[at] === number;
  });
  if (!fits || shape.length === 0) return undefined;
  return { $lg: "packed", type: type as PackedType, shape, base64: Buffer.from(array.buffer).toString("base64") };
}

/** The `0.1` of a float32 is `0.10000000149011612` as a double. */
function shortest(number: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(number.toPrecision(digits));
    if (Math.fround(short) === number) return short;
  }
  return Number(number.toPrecision(9));
}

export function unpacked(array: Packed): Value[] {
  const cells = cellsOf(array, 0, cellsIn(array.shape));
  const nested = (start: number, [length = 0, ...inner]: number[]): Value[] =>
    inner.length === 0
      ? cells.slice(start, start + length)
      : Array.from({ length }, (_, at) => nested(start + at * cellsIn(inner), inner));
  return nested(0, array.shape);
}
