"""The functions at the foot of a saved test. Each has only the lines that the test needs."""

from inspect import getsource

from ...protocol import WriteTestVarying
from .array_literals import plain_cells
from .code import quoted
from .imports import Imports

_IMPORTS = {
    "collections": ["deque"],
    "contextlib": ["contextmanager"],
    "dataclasses": ["fields", "is_dataclass"],
    "unittest.mock": ["patch"],
    "pydantic": ["BaseModel"],
    "langchain_core.messages": ["BaseMessage"],
    "typing": ["TypedDict"],
    "langgraph.errors": ["ParentCommand"],
    "langgraph.graph": ["StateGraph"],
    "langgraph.types": ["Command"],
}

_SERIALIZER = '''


class KeptAsItIs(JsonPlusSerializer):
    """Between an interrupt and its answer, the usual serializer would change some values and refuse others."""

    def dumps_typed(self, value):
        return "kept", deepcopy(value)

    def loads_typed(self, data):
        return deepcopy(data[1])'''


def run_helper(imports: Imports, *, is_async: bool, has_answers: bool) -> str:
    for module, names in _IMPORTS.items():
        for name in names:
            imports.use(module, name)
    if has_answers:
        imports.use("copy", "deepcopy")
        imports.use("langgraph.checkpoint.serde.jsonplus", "JsonPlusSerializer")
        imports.use("langgraph.checkpoint.memory", "InMemorySaver")
    saver = ", checkpointer=InMemorySaver(serde=KeptAsItIs())" if has_answers else ""
    invoke = "alone.ainvoke" if is_async else "alone.invoke"
    invoke = ("loop.run_until_complete({})" if is_async else "{}").format(invoke + "({}, config, context=context)")
    resume = f"""
    for answer in answers:
        {invoke.format("Command(resume=answer)")}"""
    return f'''def run(node, state, sent=None{", answers=()" if has_answers else ""}):
    """Calls the node in a graph of its own, with no reducer or router after it."""
    parts = []

    {"async " if is_async else ""}def under_test(_, config):
        # The mapper makes the dataclass or the Pydantic model that the node takes.
        given = (node.mapper or dict)(state) if sent is None else sent
        try:
            result = {"await node.bound.ainvoke" if is_async else "node.bound.invoke"}(given, config)
        except ParentCommand as leaving:
            result = leaving.args[0]
        parts.extend(as_list(result))

    builder = StateGraph(TypedDict("State", dict.fromkeys(STATE_KEYS, object)), context_schema=graph.context_schema)
    builder.add_node(under_test).set_entry_point("under_test")
    alone = builder.compile(store=store{saver})
    {invoke.format("state")}{resume if has_answers else ""}

    commands = [part if isinstance(part, Command) else Command(update=part) for part in parts]
    update = {{}}
    for key, value in (write for command in commands for write in command._update_as_tuples()):
        if key in STATE_KEYS:
            update[key] = as_list(update[key]) + as_list(value) if key in update else value
    goto = {{getattr(target, "node", target) for command in commands for target in as_list(command.goto or [])}}
    return update, sorted(goto - {{"__end__"}})


def as_list(value):
    return list(value) if isinstance(value, (list, tuple)) else [value]{_SERIALIZER if has_answers else ""}'''


def comparable_helper(varying: WriteTestVarying, *, has_arrays: bool) -> str:
    mark = quoted(varying["mark"])
    arrays = """
    elif type(value).__module__.startswith(("numpy", "pandas")):
        value = plain_cells(value)"""
    cells = "\n\n\n" + getsource(plain_cells).replace(": Any) -> object", ")").rstrip()
    return f'''def comparable(value, recorded):
    """Leaves out the ids and metadata of messages, and what is {varying["mark"]} in the record: a date or an id."""
    if isinstance(recorded, str) and recorded == {mark} and value is not None:
        return recorded
    if type(value) is str and type(recorded) is str:
        varying = re.compile({quoted(varying["pattern"])}, re.ASCII)  # noqa: E501
        marks = {{at for at, part in enumerate(varying.split(recorded)) if part == {mark}}}
        return "".join({mark} if at in marks else part for at, part in enumerate(varying.split(value)))
    if isinstance(value, BaseMessage) and value.type == "remove":
        value = {{"type": "remove", "id": value.id}}
    elif isinstance(value, BaseMessage):
        calls = [{{"name": call["name"], "args": call["args"]}} for call in getattr(value, "tool_calls", [])]
        parts = {{
            "type": value.type.removesuffix("MessageChunk").lower(),
            "content": value.content,
            "name": value.name,
            "tool_calls": calls or None,
            "tool_call_id": getattr(value, "tool_call_id", None),
            "status": "error" if getattr(value, "status", None) == "error" else None,
            "artifact": getattr(value, "artifact", None),
        }}
        value = {{key: part for key, part in parts.items() if part is not None}}
    elif isinstance(value, BaseModel):
        value = dict(value)
    elif is_dataclass(value):
        value = {{field.name: getattr(value, field.name) for field in fields(value)}}{arrays if has_arrays else ""}
    elif type(recorded) is dict and type(value).__module__ != "builtins" and not isinstance(value, dict):
        value = {{key: getattr(value, key, None) for key in recorded}}
    if isinstance(value, dict):
        members = recorded if isinstance(recorded, dict) else {{}}
        return {{key: comparable(member, members.get(key)) for key, member in value.items()}}
    items = [*recorded] if isinstance(recorded, (list, tuple, deque, set, frozenset)) else []
    if isinstance(value, (set, frozenset)) and isinstance(recorded, (set, frozenset)):
        fitting = {{item: each for item in value - recorded for each in items if comparable(item, each) == each}}
        return {{fitting.get(item, item) for item in value}}
    kind = next((each for each in (list, tuple, deque) if isinstance(value, each)), None)
    return kind(map(comparable, value, items + [None] * len(value))) if kind else value{cells if has_arrays else ""}'''


def replies_helper(imports: Imports) -> str:
    imports.use("difflib", "ndiff")
    imports.use("langchain_core.language_models", "BaseChatModel")
    imports.use("langchain_core.outputs", "ChatGeneration")
    imports.use("langchain_core.outputs", "ChatResult")
    return '''def reply_with(monkeypatch, replies):
    """Every chat model answers with these. Returns a list that gets a diff for each prompt that is not among them."""
    unused, changed = list(replies), []

    def answer(model, messages, **options):
        sent = "\\n".join(map(as_text, messages))
        fitting = [each for each in unused + replies if not difference(each["prompt"], sent)]
        found = (fitting or unused or replies[-1:])[0]
        if not fitting:
            # The test checks this list at its end, as the node might catch an error.
            changed.append(difference(found["prompt"], sent))
            assert unused, f"The recorded step made no such model call:\\n{changed[-1]}"
        unused[:] = [each for each in unused if each is not found]
        return ChatResult(generations=[ChatGeneration(message=found["reply"])])

    async def answer_async(model, messages, **options):
        return answer(model, messages)

    monkeypatch.setattr(BaseChatModel, "_generate_with_cache", answer)
    monkeypatch.setattr(BaseChatModel, "_agenerate_with_cache", answer_async)
    monkeypatch.setattr(BaseChatModel, "_should_stream", lambda model, **options: False)
    return changed


def as_text(message):
    texts = [block if isinstance(block, str) else block.get("text", "") for block in as_list(message.content)]
    return message.type.removesuffix("MessageChunk").lower() + ": " + "".join(texts)


def difference(prompt, sent):
    recorded = "\\n".join(prompt)
    sent = comparable(sent, recorded)
    return "" if sent == recorded else "\\n".join(ndiff(recorded.split("\\n"), sent.split("\\n")))'''


ISOLATION_HELPER = '''@contextmanager
def isolated():
    """The project's modules are imported anew, and other tests keep their own, their path and their environment."""

    def take_out():
        return {name: sys.modules.pop(name) for name in [*sys.modules] if name.partition(".")[0] in MODULES}

    path, others = [*sys.path], take_out()
    sys.path[:0] = map(str, FOLDERS)
    try:
        with patch.dict(os.environ, {**PLACEHOLDERS, **os.environ, **SETTINGS}):
            yield
    finally:
        take_out()
        sys.modules.update(others)
        sys.path[:] = path'''


RESTORED_HELPER = '''def restored(cls, /, **attributes):
    """The object as it was recorded, without running its `__init__` again."""
    made = object.__new__(cls)
    for name, value in attributes.items():
        object.__setattr__(made, name, value)
    return made'''
