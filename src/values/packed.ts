/** Reads the cells of a packed array from its bytes, and no more of them than are asked for. */
import type { Packed, PackedType, Value } from "../protocol/values";

/** They take no bytes, so nothing else bounds them. */
const MOST_EMPTY_ROWS = 1_000_000;

type Cell = number | string | boolean;

/** What JSON has no number for is a text, as it is in Python's other values. */
const whole = (number: bigint): Cell => (Number.isSafeInteger(Number(number)) ? Number(number) : String(number));

function real(number: number): Cell {
  if (Number.isNaN(number)) return "nan";
  if (!Number.isFinite(number)) return number > 0 ? "inf" : "-inf";
  return Object.is(number, -0) ? "-0.0" : number;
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
export function packedItem(packed: Packed, index: number): Value {
  const shape = packed.shape.slice(1);
  if (shape.length > 0) return { ...packed, shape, first: (packed.first ?? 0) + index * cellsIn(shape) };
  const cell = cellsOf(packed, index, 1)[0]!;
  if (!packed.type.startsWith("float"))
    return typeof cell === "string" ? { $lg: "int", label: "int", value: cell } : cell;
  const value = packed.type === "float32" && typeof cell === "number" ? shortest(cell) : cell;
  return typeof value === "number" && !Number.isInteger(value) ? value : { $lg: "float", label: "float", value };
}

/** The `0.1` of a float32 is `0.10000000149011612` as a double. */
function shortest(number: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(number.toPrecision(digits));
    if (Math.fround(short) === number) return short;
  }
  return Number(number.toPrecision(9));
}

export function unpacked(packed: Packed): Value[] {
  const cells = cellsOf(packed, 0, cellsIn(packed.shape));
  const nested = (start: number, [length = 0, ...inner]: number[]): Value[] =>
    inner.length === 0
      ? cells.slice(start, start + length)
      : Array.from({ length }, (_, at) => nested(start + at * cellsIn(inner), inner));
  return nested(0, packed.shape);
}
