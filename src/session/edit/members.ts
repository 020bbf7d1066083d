/** Changes the members of a stored object, plain or tagged. */
import type { Fields, Value } from "../../protocol/values";
import { fieldsOf, isTagged, plainObject } from "../../values/forms";

/** It keeps its tag. */
export function withFields(object: Value, fields: Fields): Value {
  return isTagged(object) ? { ...object, fields } : plainObject(fields);
}

export function withMembers(object: Value, members: Fields): Value {
  return withFields(object, { ...fieldsOf(object), ...members });
}
