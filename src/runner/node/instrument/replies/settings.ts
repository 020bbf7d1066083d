/** Reads a model's settings and a call's options as plain data. */
import type { Json, JsonObject } from "../../../../protocol/values";
import type { ModelLibraries } from "../../loading/libraries";

const MAX_DEPTH = 40;

export class SettingsReader {
  private readonly ancestors = new Set<object>();

  /** `instance` reads an object of a class that is neither a tool nor a schema. */
  constructor(
    private readonly models: ModelLibraries,
    private readonly instance: (value: object) => Json | undefined = () => undefined,
  ) {}

  members(value: object): JsonObject {
    const entries = Object.entries(value).map(([name, member]) => [name, this.read(member)]);
    return Object.fromEntries(entries.filter(([, member]) => member !== undefined));
  }

  private read(value: unknown): Json | undefined {
    if (value === null || ["string", "number", "boolean"].includes(typeof value)) return value as Json;
    if (typeof value !== "object" || this.ancestors.has(value) || this.ancestors.size > MAX_DEPTH) return undefined;
    this.ancestors.add(value);
    try {
      return this.readObject(value);
    } catch {
      // A getter threw, or a schema has no JSON form. The model itself may never read it.
      return undefined;
    } finally {
      this.ancestors.delete(value);
    }
  }

  private readObject(value: object): Json | undefined {
    if (Array.isArray(value)) return value.map((item) => this.read(item) ?? null);
    if (value instanceof URL) return value.origin + value.pathname;
    if ("_def" in value || "_zod" in value) return this.models.schemas.toJsonSchema(value as never) as Json;
    if ([null, Object.prototype].includes(Object.getPrototypeOf(value))) return this.members(value);
    if (!("schema" in value && "description" in value && "name" in value)) return this.instance(value);
    return this.members({ name: value.name, description: value.description, parameters: value.schema });
  }
}
