/** Turns zod schemas into Python's types, laid out as ruff would. */

const LINE_LENGTH = 120;

/** A custom schema says nothing of itself, so these go by name. */
const FREE_FORM = { json: "object", value: "object", jsonObject: "dict[str, object]", fields: "dict[str, object]" };

export const pascalCase = (name) => name[0].toUpperCase() + name.slice(1);
export const snakeCase = (name) => name.replace(/\B[A-Z]/g, "_$&").toLowerCase();

export class PythonTypes {
  #constants;
  #names = new Map();
  #definitions = [];
  #builders = new Map();

  /** A schema among `constants` is named after its key, and any other after the place where it is first met. */
  constructor(constants) {
    this.#constants = new Map(Object.entries(constants).map(([name, schema]) => [schema, name]));
  }

  /** The annotation for a schema. What it refers to is added to the definitions. */
  received(schema, place) {
    return this.#annotation(schema, place);
  }

  /** As `received`, and each object in it that has an optional or a fixed field gets a function that builds it. */
  sent(schema, place) {
    const annotation = this.#annotation(schema, place);
    const reached = new Set([schema]);
    for (const part of reached) {
      for (const inner of partsOf(part)) reached.add(inner);
      const fields = part.type === "object" ? this.#fields(part) : [];
      if (fields.some((field) => field.isOptional || field.isFixed)) {
        this.#builders.set(part, builder(this.#names.get(part), fields));
      }
    }
    return annotation;
  }

  definitions() {
    return this.#definitions.flatMap(({ schema, text }) => [text, this.#builders.get(schema) ?? []].flat());
  }

  #annotation(schema, place) {
    const { def } = schema;
    const constant = this.#constants.get(schema);
    const inner = (part) => this.#annotation(part, place);
    const named = (define) => this.#named(schema, constant ? pascalCase(constant) : place, define);
    switch (def.type) {
      case "string":
        return "str";
      case "boolean":
        return "bool";
      case "null":
        return "None";
      case "number":
        return schema.isInt ? "int" : "float";
      case "literal":
        return `Literal[${def.values.map(quoted).join(", ")}]`;
      case "enum":
        return named((name) => bracketed(`${name} = Literal[`, schema.options.map(quoted), "]"));
      case "array":
        return `list[${this.#annotation(def.element, place?.replace(/ies$/, "y").replace(/s$/, ""))}]`;
      case "tuple":
        return `tuple[${def.items.map(inner).join(", ")}]`;
      case "record":
        return `dict[${inner(def.keyType)}, ${inner(def.valueType)}]`;
      case "union":
        return def.discriminator ? named((name) => this.#union(name, def)) : def.options.map(inner).join(" | ");
      case "object":
        return named((name) => typedDict(name, this.#fields(schema)));
      default:
        if (def.type === "custom" && constant in FREE_FORM) return FREE_FORM[constant];
        throw new Error(`${constant ?? place} is a "${def.type}" schema with no Python type. Add one in this file.`);
    }
  }

  #named(schema, name, define) {
    if (!this.#names.has(schema)) {
      if ([...this.#names.values()].includes(name)) {
        throw new Error(`Two schemas would be named ${name}. Put one in a constant with another name.`);
      }
      this.#names.set(schema, name);
      const text = define(name);
      this.#definitions.push({ schema, text });
    }
    return this.#names.get(schema);
  }

  #union(name, { options, discriminator }) {
    const members = options.map((option) =>
      this.#annotation(option, name + pascalCase(option.shape[discriminator].value)),
    );
    const line = `${name} = ${members.join(" | ")}`;
    return line.length <= LINE_LENGTH ? line : `${name} = (\n    ${members.join("\n    | ")}\n)`;
  }

  #fields(schema) {
    const owner = this.#names.get(schema).replace(/(Params|Result|Event)$/, "");
    return Object.entries(schema.shape).map(([name, field]) => {
      const isOptional = field.type === "optional";
      const place = pascalCase(name).startsWith(owner) ? pascalCase(name) : owner + pascalCase(name);
      const type = this.#annotation(isOptional ? field.unwrap() : field, place);
      const isFixed = field.type === "literal";
      return { name, type, isOptional, isFixed, content: isFixed ? quoted(field.value) : name };
    });
  }
}

const quoted = (text) => JSON.stringify(text);

function partsOf({ def }) {
  const parts = [def.innerType, def.element, def.valueType, def.items, def.options, Object.values(def.shape ?? {})];
  return parts.flat().filter(Boolean);
}

/** `final` tells mypy that it has no other keys. */
function typedDict(name, fields) {
  const lines = fields.map(({ name, type, isOptional }) => `${name}: ${isOptional ? `NotRequired[${type}]` : type}`);
  return [`@final\nclass ${name}(TypedDict):`, ...(lines.length > 0 ? lines : ["pass"])].join("\n    ");
}

function builder(typeName, fields) {
  const parameters = fields
    .filter(({ isFixed }) => !isFixed)
    .map(({ name, type, isOptional }) => `${name}: ${type}${isOptional ? " | None = None" : ""}`);
  const optional = fields.filter(({ isOptional }) => isOptional);
  const entries = fields.filter(({ isOptional }) => !isOptional).map(({ name, content }) => `"${name}": ${content}`);
  const head = bracketed(`def ${snakeCase(typeName)}(`, ["*", ...parameters], `) -> ${typeName}:`);
  if (optional.length === 0) return `${head}\n${bracketed("return {", entries, "}", "    ")}`;
  return [
    head,
    bracketed(`built: ${typeName} = {`, entries, "}", "    "),
    ...optional.map(({ name }) => `    if ${name} is not None:\n        built["${name}"] = ${name}`),
    "    return built",
  ].join("\n");
}

function bracketed(open, items, close, indent = "") {
  const line = indent + open + items.join(", ") + close;
  if (line.length <= LINE_LENGTH) return line;
  return [open, ...items.map((item) => `    ${item},`), close].map((part) => indent + part).join("\n");
}
