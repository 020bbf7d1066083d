/** One use of the long-term store, for a transcript. */
import type { Fields, Value } from "../../protocol/values";
import type { StoreOperationRecord } from "../../store/records";
import type { Values } from "../../store/values";
import { fieldsOf, isAbsent } from "../../values/forms";
import { comparable } from "../calls/tolerance";
import type { Portable } from "./portable";
import { isWrite, type StoreUse } from "./transcript";

const NAMESPACES_PAGE = 100;

export function storeUseOf(record: StoreOperationRecord, values: Values, portable: Portable): StoreUse {
  const { operation, namespace, key, options } = record;
  const value = isWrite(record) ? record.value : record.result;
  const asked = (options && fieldsOf(portable.read(values, options))) || {};
  const { query, filter, limit, offset }: Fields =
    operation === "listNamespaces" ? { filter: listingOf(asked) } : asked;
  return {
    operation,
    namespace: namespace.map(portable.text),
    key: key && portable.text(key),
    query: typeof query === "string" ? query : undefined,
    filter: fieldsOf(filter) && filter,
    limit: typeof limit === "number" ? limit : undefined,
    offset: typeof offset === "number" ? offset : undefined,
    value: value && portable.read(values, value),
  };
}

/** A store's own method and a batch have these in different forms, and in Python under other names. */
function listingOf(options: Fields): Fields {
  const given = (value: Value | undefined): Value =>
    value === undefined || isAbsent(value) ? null : comparable(value);
  const conditions = [given(options.matchConditions ?? options.match_conditions) ?? []].flat().map(fieldsOf);
  const pathOf = (type: string): Value =>
    given(options[type] ?? conditions.find((each) => (each?.matchType ?? each?.match_type) === type)?.path);
  return {
    prefix: pathOf("prefix") ?? [],
    suffix: pathOf("suffix") ?? [],
    maxDepth: given(options.maxDepth ?? options.max_depth),
    limit: given(options.limit) ?? NAMESPACES_PAGE,
    offset: given(options.offset) ?? 0,
  };
}
