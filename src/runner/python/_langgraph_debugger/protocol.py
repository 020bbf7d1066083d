"""The runner protocol. Do not edit: `node scripts/python-protocol.mjs` writes this file from src/protocol.

The comments there say what each field means. The user's own data is `object`, and a tuple arrives as a list.
The functions build what the runner sends, and leave out each optional field that is `None`.
"""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Generic, Literal, TypedDict, TypeVar, final

if TYPE_CHECKING:
    # Python 3.10 lacks it, and the runner must start where nothing is installed.
    from typing_extensions import NotRequired

ACTIVITY_INTERVAL_MS = 250
ADDRESS_VARIABLE = "LANGGRAPH_DEBUGGER_ADDRESS"
AGENT_ANSWER = "structuredResponse"
AGENT_BOOKKEEPING = [
    "run_model_call_count",
    "run_tool_call_count",
    "jumpTo",
    "structuredResponse",
]
BLOBS_AHEAD = "$/blobs"
BLOB_BATCH_SIZE = 4000000
BULK_PIECE = 32000
BULK_TEXT = 1000000
CONTAINER_SIZE = 64
EMBEDDINGS_PATHS = [
    "/embed",
    "/embeddings",
    ":embedContent",
    ":batchEmbedContents",
]
EXPRESSION_TIME_LIMIT_MS = 2000
GROUP_WIDTH = 16
HOLDS_VARIABLE = "LANGGRAPH_DEBUGGER_HOLDS"
KEPT_ACTIVITY = 100
KEPT_CALLS = 100
KEPT_CLIENTS = 100
LAST_WORDS_MS = 5000
LIST_WIDTH = 16
LONGEST_ITEMISED_LIST = 1000
LONG_BLOB = 2048
LONG_MEMBER = 100
LONG_TEXT = 512
LONG_TEXT_DISCOUNT = 16
LOST_AT_EXIT = "A process ended while the debugger was stalled. Its last calls are missing: record them again."
MAX_ANSWER_SIZE = 400000000
MAX_BACKLOG = 256000000
MAX_LISTED_ITEMS = 1000
MAX_PROBED_TASKS = 32
MAX_UNSAVED_SIZE = 200000
MAX_VALUE_DEPTH = 200
MAX_VALUE_SIZE = 64000000
MAY_BE_CREDENTIAL = "key|token|secret|pass|pwd|auth|credential|cookie|header|bearer|jwt|dsn|ur[li]"
MODEL_PATHS = [
    "/completions",
    "/responses",
    "/v1/messages",
    "/v[12]/chat",
    "/api/(chat|generate)",
    "/model/.*/(converse|invoke).*",
    ":(stream)?([gG]enerateContent|[rR]awPredict)",
]
MOST_REPEATS = 20
NEEDS_CALL_CODE = 2
NUMBER_GROUP_WIDTH = 128
PRINTED_TAIL_LENGTH = 2000
PROCESS_ID_LENGTH = 32
REMEMBERED_SIZE = 8000000
REPORT_DELAY_MS = 5
SCALAR_SIZE = 8
SHORTEST_SECRET = 12
TEXT_PIECE = 1000
TEXT_SEPARATORS = [
    "\n",
    " ",
    ",",
    "[",
]
TOO_DEEP = "nested too deeply"
TOO_LARGE = "too large"
UNCUT_TEXT = 4000
UNGATED_CALL = "This call was made outside its node's context, so it is not on record. Pass it the config."
UNGATED_MODEL = "A replay calls no model, and can answer only for chat models."
NEWEST_PYTHON_LANGGRAPH = "1.3.6"
OLDEST_PYTHON_LANGGRAPH = "0.6.0"


@final
class LoadNotebook(TypedDict):
    cells: list[str]
    cell: NotRequired[int]


@final
class LoadServerStoreIndex(TypedDict):
    settings: dict[str, object]
    folder: str


@final
class LoadServerCheckpointer(TypedDict):
    path: str
    folder: str


@final
class LoadServer(TypedDict):
    storeIndex: NotRequired[LoadServerStoreIndex]
    checkpointer: NotRequired[LoadServerCheckpointer]


@final
class LoadParams(TypedDict):
    file: str
    exportName: NotRequired[str]
    importPaths: list[str]
    notebook: NotRequired[LoadNotebook]
    allowCalls: NotRequired[bool]
    configurable: NotRequired[dict[str, object]]
    context: NotRequired[dict[str, object]]
    ids: NotRequired[dict[str, object]]
    server: NotRequired[LoadServer]


@final
class SourceLocation(TypedDict):
    path: str
    cell: NotRequired[int]
    line: float
    column: NotRequired[float]


def source_location(*, path: str, cell: int | None = None, line: float, column: float | None = None) -> SourceLocation:
    built: SourceLocation = {"path": path, "line": line}
    if cell is not None:
        built["cell"] = cell
    if column is not None:
        built["column"] = column
    return built


@final
class ShapeNode(TypedDict):
    name: str
    source: NotRequired[SourceLocation]
    openRouter: NotRequired[bool]
    routerTargets: NotRequired[list[str]]
    runsTools: NotRequired[bool]
    isToolNode: NotRequired[bool]
    deferred: NotRequired[bool]
    interruptBefore: NotRequired[bool]
    interruptAfter: NotRequired[bool]
    errorHandler: NotRequired[str]
    callsSubgraph: NotRequired[bool]
    subgraph: NotRequired[GraphShape]


def shape_node(
    *,
    name: str,
    source: SourceLocation | None = None,
    openRouter: bool | None = None,
    routerTargets: list[str] | None = None,
    runsTools: bool | None = None,
    isToolNode: bool | None = None,
    deferred: bool | None = None,
    interruptBefore: bool | None = None,
    interruptAfter: bool | None = None,
    errorHandler: str | None = None,
    callsSubgraph: bool | None = None,
    subgraph: GraphShape | None = None,
) -> ShapeNode:
    built: ShapeNode = {"name": name}
    if source is not None:
        built["source"] = source
    if openRouter is not None:
        built["openRouter"] = openRouter
    if routerTargets is not None:
        built["routerTargets"] = routerTargets
    if runsTools is not None:
        built["runsTools"] = runsTools
    if isToolNode is not None:
        built["isToolNode"] = isToolNode
    if deferred is not None:
        built["deferred"] = deferred
    if interruptBefore is not None:
        built["interruptBefore"] = interruptBefore
    if interruptAfter is not None:
        built["interruptAfter"] = interruptAfter
    if errorHandler is not None:
        built["errorHandler"] = errorHandler
    if callsSubgraph is not None:
        built["callsSubgraph"] = callsSubgraph
    if subgraph is not None:
        built["subgraph"] = subgraph
    return built


@final
class GraphShapeEdge(TypedDict):
    source: str
    target: str
    conditional: bool
    label: NotRequired[str]


def graph_shape_edge(*, source: str, target: str, conditional: bool, label: str | None = None) -> GraphShapeEdge:
    built: GraphShapeEdge = {"source": source, "target": target, "conditional": conditional}
    if label is not None:
        built["label"] = label
    return built


@final
class GraphShape(TypedDict):
    name: NotRequired[str]
    nodes: list[ShapeNode]
    edges: list[GraphShapeEdge]
    stateKeys: list[str]
    joins: NotRequired[list[str]]
    bareState: NotRequired[bool]


def graph_shape(
    *,
    name: str | None = None,
    nodes: list[ShapeNode],
    edges: list[GraphShapeEdge],
    stateKeys: list[str],
    joins: list[str] | None = None,
    bareState: bool | None = None,
) -> GraphShape:
    built: GraphShape = {"nodes": nodes, "edges": edges, "stateKeys": stateKeys}
    if name is not None:
        built["name"] = name
    if joins is not None:
        built["joins"] = joins
    if bareState is not None:
        built["bareState"] = bareState
    return built


@final
class SampleCall(TypedDict):
    input: NotRequired[object]
    configurable: NotRequired[dict[str, object]]
    context: NotRequired[dict[str, object]]
    recursionLimit: NotRequired[int]


def sample_call(
    *,
    input: object | None = None,
    configurable: dict[str, object] | None = None,
    context: dict[str, object] | None = None,
    recursionLimit: int | None = None,
) -> SampleCall:
    built: SampleCall = {}
    if input is not None:
        built["input"] = input
    if configurable is not None:
        built["configurable"] = configurable
    if context is not None:
        built["context"] = context
    if recursionLimit is not None:
        built["recursionLimit"] = recursionLimit
    return built


LeftOutReason = Literal[
    "call",
    "request",
    "shell",
    "write",
    "magic",
    "terminal",
    "look",
    "failed",
    "dependent",
    "unneeded",
]


@final
class LeftOut(TypedDict):
    source: SourceLocation
    code: str
    reason: LeftOutReason
    error: NotRequired[str]


def left_out(*, source: SourceLocation, code: str, reason: LeftOutReason, error: str | None = None) -> LeftOut:
    built: LeftOut = {"source": source, "code": code, "reason": reason}
    if error is not None:
        built["error"] = error
    return built


@final
class GraphDescription(TypedDict):
    exportName: str
    shape: GraphShape
    inputSchema: NotRequired[dict[str, object]]
    contextSchema: NotRequired[dict[str, object]]
    takesSettings: NotRequired[bool]
    takesThread: NotRequired[bool]
    hasCheckpointer: bool
    hasStore: bool
    isStoreInMemory: NotRequired[bool]
    sample: NotRequired[SampleCall]
    leftOut: NotRequired[list[LeftOut]]
    madeCalls: NotRequired[list[SourceLocation]]
    warnings: list[str]


def graph_description(
    *,
    exportName: str,
    shape: GraphShape,
    inputSchema: dict[str, object] | None = None,
    contextSchema: dict[str, object] | None = None,
    takesSettings: bool | None = None,
    takesThread: bool | None = None,
    hasCheckpointer: bool,
    hasStore: bool,
    isStoreInMemory: bool | None = None,
    sample: SampleCall | None = None,
    leftOut: list[LeftOut] | None = None,
    madeCalls: list[SourceLocation] | None = None,
    warnings: list[str],
) -> GraphDescription:
    built: GraphDescription = {
        "exportName": exportName,
        "shape": shape,
        "hasCheckpointer": hasCheckpointer,
        "hasStore": hasStore,
        "warnings": warnings,
    }
    if inputSchema is not None:
        built["inputSchema"] = inputSchema
    if contextSchema is not None:
        built["contextSchema"] = contextSchema
    if takesSettings is not None:
        built["takesSettings"] = takesSettings
    if takesThread is not None:
        built["takesThread"] = takesThread
    if isStoreInMemory is not None:
        built["isStoreInMemory"] = isStoreInMemory
    if sample is not None:
        built["sample"] = sample
    if leftOut is not None:
        built["leftOut"] = leftOut
    if madeCalls is not None:
        built["madeCalls"] = madeCalls
    return built


@final
class RunSettingsServer(TypedDict):
    runId: str
    metadata: dict[str, object]


@final
class RunSettings(TypedDict):
    threadId: str
    recursionLimit: NotRequired[int]
    configurable: NotRequired[dict[str, object]]
    context: NotRequired[dict[str, object]]
    server: NotRequired[RunSettingsServer]
    streamTokens: bool
    isReplay: NotRequired[bool]


@final
class RunStartInput(TypedDict):
    kind: Literal["input"]
    input: object


@final
class RunStartRecorded(TypedDict):
    kind: Literal["recorded"]
    value: object


@final
class RunStartContinue(TypedDict):
    kind: Literal["continue"]


@final
class RunStartResume(TypedDict):
    kind: Literal["resume"]
    answers: dict[str, object]


RunStart = RunStartInput | RunStartRecorded | RunStartContinue | RunStartResume


@final
class Holds(TypedDict):
    everywhere: bool
    namespaces: list[str]
    nodes: list[str]
    keys: list[str]
    timeouts: list[str]
    subgraphs: NotRequired[bool]
    calls: NotRequired[list[str]]
    failedCalls: NotRequired[bool]
    anyTimeout: NotRequired[bool]


@final
class StoreItem(TypedDict):
    namespace: list[str]
    key: str
    value: object
    updatedAt: NotRequired[str]


def store_item(*, namespace: list[str], key: str, value: object, updatedAt: str | None = None) -> StoreItem:
    built: StoreItem = {"namespace": namespace, "key": key, "value": value}
    if updatedAt is not None:
        built["updatedAt"] = updatedAt
    return built


@final
class RunParams(TypedDict):
    runId: int
    settings: RunSettings
    start: RunStart
    takesOver: bool
    holds: Holds
    resumes: list[str]
    storeItems: NotRequired[list[StoreItem]]
    replaces: NotRequired[int]


@final
class GraphErrorRouter(TypedDict):
    name: NotRequired[str]
    answer: NotRequired[str]
    targets: NotRequired[list[str]]


def graph_error_router(
    *,
    name: str | None = None,
    answer: str | None = None,
    targets: list[str] | None = None,
) -> GraphErrorRouter:
    built: GraphErrorRouter = {}
    if name is not None:
        built["name"] = name
    if answer is not None:
        built["answer"] = answer
    if targets is not None:
        built["targets"] = targets
    return built


@final
class GraphError(TypedDict):
    name: str
    message: str
    stack: NotRequired[str]
    source: NotRequired[SourceLocation]
    router: NotRequired[GraphErrorRouter]


def graph_error(
    *,
    name: str,
    message: str,
    stack: str | None = None,
    source: SourceLocation | None = None,
    router: GraphErrorRouter | None = None,
) -> GraphError:
    built: GraphError = {"name": name, "message": message}
    if stack is not None:
        built["stack"] = stack
    if source is not None:
        built["source"] = source
    if router is not None:
        built["router"] = router
    return built


@final
class RunResult(TypedDict):
    error: NotRequired[GraphError]
    isCancelled: NotRequired[bool]


def run_result(*, error: GraphError | None = None, isCancelled: bool | None = None) -> RunResult:
    built: RunResult = {}
    if error is not None:
        built["error"] = error
    if isCancelled is not None:
        built["isCancelled"] = isCancelled
    return built


@final
class HoldParams(TypedDict):
    runId: int
    holds: Holds


@final
class AbortParams(TypedDict):
    runId: int


@final
class ConfigureParams(TypedDict):
    streamTokens: bool


@final
class EvaluateParams(TypedDict):
    state: dict[str, str]
    input: NotRequired[str]
    settings: RunSettings
    storeItems: NotRequired[list[StoreItem]]
    blobs: dict[str, str]
    expression: str
    callInput: NotRequired[str]


@final
class EvaluateResult(TypedDict):
    result: object
    truthy: bool


@final
class AsideCall(TypedDict):
    path: list[str]
    state: dict[str, str]
    input: NotRequired[str]
    runId: int
    settings: RunSettings
    calls: NotRequired[list[str]]
    owner: NotRequired[int]
    isAwaited: NotRequired[bool]
    answers: NotRequired[list[object]]
    storeItems: NotRequired[list[StoreItem]]
    blobs: dict[str, str]


@final
class RunNodeResult(TypedDict):
    updates: list[object]
    goto: list[str]
    interrupts: NotRequired[list[object]]
    error: NotRequired[GraphError]


def run_node_result(
    *,
    updates: list[object],
    goto: list[str],
    interrupts: list[object] | None = None,
    error: GraphError | None = None,
) -> RunNodeResult:
    built: RunNodeResult = {"updates": updates, "goto": goto}
    if interrupts is not None:
        built["interrupts"] = interrupts
    if error is not None:
        built["error"] = error
    return built


@final
class RouteResult(TypedDict):
    targets: list[object]
    error: NotRequired[GraphError]


def route_result(*, targets: list[object], error: GraphError | None = None) -> RouteResult:
    built: RouteResult = {"targets": targets}
    if error is not None:
        built["error"] = error
    return built


@final
class TryCallParams(TypedDict):
    runId: int
    key: str
    messages: str
    overrides: dict[str, object]
    blobs: dict[str, str]


@final
class TryCallResult(TypedDict):
    output: NotRequired[object]
    error: NotRequired[GraphError]


def try_call_result(*, output: object | None = None, error: GraphError | None = None) -> TryCallResult:
    built: TryCallResult = {}
    if output is not None:
        built["output"] = output
    if error is not None:
        built["error"] = error
    return built


@final
class FindClientsParams(TypedDict):
    streams: NotRequired[bool]
    isAwaited: NotRequired[bool]
    options: dict[str, object]


@final
class FindClientsClient(TypedDict):
    key: str
    setup: dict[str, object]
    parameters: NotRequired[dict[str, object]]


def find_clients_client(
    *,
    key: str,
    setup: dict[str, object],
    parameters: dict[str, object] | None = None,
) -> FindClientsClient:
    built: FindClientsClient = {"key": key, "setup": setup}
    if parameters is not None:
        built["parameters"] = parameters
    return built


@final
class FindClientsResult(TypedDict):
    clients: list[FindClientsClient]


@final
class FindGraphsParams(TypedDict):
    node: str


@final
class FindGraphsGraph(TypedDict):
    owner: int
    nodes: list[str]


@final
class FindGraphsResult(TypedDict):
    graphs: list[FindGraphsGraph]


ConformOf = Literal["state", "send", "input"]


@final
class Changed(TypedDict):
    members: NotRequired[dict[str, Changed]]
    before: NotRequired[object]


@final
class ConformParams(TypedDict):
    path: list[str]
    of: ConformOf
    values: dict[str, object]
    before: dict[str, object]
    changed: dict[str, Changed]


@final
class ConformProblem(TypedDict):
    path: list[str | float]
    message: str


@final
class ConformResult(TypedDict):
    values: NotRequired[dict[str, object]]
    problem: NotRequired[ConformProblem]


def conform_result(*, values: dict[str, object] | None = None, problem: ConformProblem | None = None) -> ConformResult:
    built: ConformResult = {}
    if values is not None:
        built["values"] = values
    if problem is not None:
        built["problem"] = problem
    return built


@final
class CheckContextParams(TypedDict):
    settings: RunSettings


@final
class CheckContextProblem(TypedDict):
    path: list[str | float]
    message: str


@final
class CheckContextResult(TypedDict):
    problems: list[CheckContextProblem]


@final
class TestCaseReply(TypedDict):
    prompt: list[str]
    reply: object


@final
class TestCase(TypedDict):
    title: str
    node: str
    input: NotRequired[object]
    replies: list[TestCaseReply]
    answers: list[object]
    expected: dict[str, object]
    targets: list[str]


@final
class WriteTestEnv(TypedDict):
    plain: dict[str, str]
    placeholders: dict[str, str]


@final
class WriteTestVarying(TypedDict):
    mark: str
    pattern: str


@final
class WriteTestParams(TypedDict):
    file: NotRequired[str]
    graphPath: list[str]
    stateKeys: list[str]
    state: dict[str, object]
    cases: list[TestCase]
    settings: RunSettings
    storeItems: list[StoreItem]
    env: WriteTestEnv
    varying: WriteTestVarying


@final
class WriteTestResult(TypedDict):
    file: str
    statements: list[object]
    indent: str


@final
class ListenForDebuggerParams(TypedDict):
    debugpyPath: NotRequired[str]


@final
class ListenForDebuggerResult(TypedDict):
    configuration: dict[str, object]


@final
class ListSourceParams(TypedDict):
    limit: int


@final
class ListSourceCheckpoint(TypedDict):
    threadId: str
    ts: str


@final
class ListSourceResult(TypedDict):
    checkpoints: list[ListSourceCheckpoint]


@final
class SavedRow(TypedDict):
    namespace: str
    id: str
    parentId: NotRequired[str]
    checkpoint: tuple[str, str]
    metadata: dict[str, object]
    writes: list[tuple[str, str, tuple[str, str]]]


def saved_row(
    *,
    namespace: str,
    id: str,
    parentId: str | None = None,
    checkpoint: tuple[str, str],
    metadata: dict[str, object],
    writes: list[tuple[str, str, tuple[str, str]]],
) -> SavedRow:
    built: SavedRow = {
        "namespace": namespace,
        "id": id,
        "checkpoint": checkpoint,
        "metadata": metadata,
        "writes": writes,
    }
    if parentId is not None:
        built["parentId"] = parentId
    return built


@final
class ReadSourceParams(TypedDict):
    threadId: str
    rows: NotRequired[list[SavedRow]]
    continues: NotRequired[bool]


@final
class WireCheckpoint(TypedDict):
    v: float
    id: str
    ts: str
    channel_values: dict[str, str]
    channel_versions: dict[str, float | str]
    versions_seen: dict[str, dict[str, float | str]]


@final
class GateTask(TypedDict):
    id: str
    name: str
    triggers: list[str]
    sendIndex: NotRequired[float]


def gate_task(*, id: str, name: str, triggers: list[str], sendIndex: float | None = None) -> GateTask:
    built: GateTask = {"id": id, "name": name, "triggers": triggers}
    if sendIndex is not None:
        built["sendIndex"] = sendIndex
    return built


@final
class SourceCheckpoint(TypedDict):
    namespace: str
    parentId: NotRequired[str]
    checkpoint: WireCheckpoint
    metadata: dict[str, object]
    pendingWrites: list[tuple[str, str, str]]
    tasks: list[GateTask]
    views: NotRequired[dict[str, str | None]]
    shape: float


def source_checkpoint(
    *,
    namespace: str,
    parentId: str | None = None,
    checkpoint: WireCheckpoint,
    metadata: dict[str, object],
    pendingWrites: list[tuple[str, str, str]],
    tasks: list[GateTask],
    views: dict[str, str | None] | None = None,
    shape: float,
) -> SourceCheckpoint:
    built: SourceCheckpoint = {
        "namespace": namespace,
        "checkpoint": checkpoint,
        "metadata": metadata,
        "pendingWrites": pendingWrites,
        "tasks": tasks,
        "shape": shape,
    }
    if parentId is not None:
        built["parentId"] = parentId
    if views is not None:
        built["views"] = views
    return built


@final
class ReadSourceResult(TypedDict):
    checkpoints: list[SourceCheckpoint]
    shapes: list[GraphShape]
    unread: list[str]
    blobs: dict[str, str]


@final
class SourceTuple(TypedDict):
    namespace: str
    parentId: NotRequired[str]
    checkpoint: WireCheckpoint
    metadata: dict[str, object]
    pendingWrites: list[tuple[str, str, str]]


@final
class PlanTasksParams(TypedDict):
    tuple: SourceTuple
    blobs: dict[str, str]


@final
class PlanTasksResult(TypedDict):
    tasks: list[GateTask]


@final
class TryUpdateParams(TypedDict):
    tuple: SourceTuple
    blobs: dict[str, str]
    values: dict[str, object]
    asNode: NotRequired[str]


@final
class TryUpdateResult(TypedDict):
    channels: dict[str, str]
    tasks: list[GateTask]
    blobs: dict[str, str]
    problem: NotRequired[str]


def try_update_result(
    *,
    channels: dict[str, str],
    tasks: list[GateTask],
    blobs: dict[str, str],
    problem: str | None = None,
) -> TryUpdateResult:
    built: TryUpdateResult = {"channels": channels, "tasks": tasks, "blobs": blobs}
    if problem is not None:
        built["problem"] = problem
    return built


@final
class InterruptIdParams(TypedDict):
    namespace: str
    answered: float


@final
class InterruptIdResult(TypedDict):
    id: str


@final
class WriteSourceParams(TypedDict):
    threadId: str
    headId: str
    highestVersion: float | str
    tuples: list[SourceTuple]
    taskPaths: dict[str, str]
    asRows: bool
    blobs: dict[str, str]


@final
class WriteSourceResult(TypedDict):
    hasMovedOn: bool
    rows: list[SavedRow]


@final
class ListStoreParams(TypedDict):
    pass


@final
class ListStoreResult(TypedDict):
    items: list[StoreItem]


@final
class PutStoreParams(TypedDict):
    item: StoreItem


@final
class FinishCallParams(TypedDict):
    interruptIds: dict[str, str]


@final
class SecretTexts(TypedDict):
    values: list[str]
    prefixes: list[str]
    parts: list[str]
    uncut: list[str]
    variables: list[str]
    shortestVariable: int


@final
class SecretsParams(TypedDict):
    texts: SecretTexts


GateHalt = Literal["end", "interruptBefore", "interruptAfter", "recursionLimit"]


@final
class Gate(TypedDict):
    namespace: str
    checkpointId: str
    tasks: list[GateTask]
    spent: float
    untracked: NotRequired[dict[str, object]]
    defaults: NotRequired[dict[str, object]]
    bookkeeping: NotRequired[dict[str, object]]
    timed: NotRequired[list[str]]
    stepTimed: NotRequired[bool]
    views: NotRequired[dict[str, str | None]]
    halt: NotRequired[GateHalt]


def gate(
    *,
    namespace: str,
    checkpointId: str,
    tasks: list[GateTask],
    spent: float,
    untracked: dict[str, object] | None = None,
    defaults: dict[str, object] | None = None,
    bookkeeping: dict[str, object] | None = None,
    timed: list[str] | None = None,
    stepTimed: bool | None = None,
    views: dict[str, str | None] | None = None,
    halt: GateHalt | None = None,
) -> Gate:
    built: Gate = {"namespace": namespace, "checkpointId": checkpointId, "tasks": tasks, "spent": spent}
    if untracked is not None:
        built["untracked"] = untracked
    if defaults is not None:
        built["defaults"] = defaults
    if bookkeeping is not None:
        built["bookkeeping"] = bookkeeping
    if timed is not None:
        built["timed"] = timed
    if stepTimed is not None:
        built["stepTimed"] = stepTimed
    if views is not None:
        built["views"] = views
    if halt is not None:
        built["halt"] = halt
    return built


@final
class GateParams(TypedDict):
    runId: int
    gate: Gate


@final
class GateResult(TypedDict):
    untimed: list[str]
    stepUntimed: NotRequired[bool]
    earlierCalls: NotRequired[dict[str, int]]
    enter: NotRequired[str]


@final
class TaskGate(TypedDict):
    taskId: str
    timed: bool


@final
class TaskGateParams(TypedDict):
    runId: int
    gate: TaskGate


@final
class TaskGateResult(TypedDict):
    untimed: bool


@final
class GetCheckpointParams(TypedDict):
    runId: int
    threadId: str
    namespace: str
    checkpointId: NotRequired[str]


def get_checkpoint_params(
    *,
    runId: int,
    threadId: str,
    namespace: str,
    checkpointId: str | None = None,
) -> GetCheckpointParams:
    built: GetCheckpointParams = {"runId": runId, "threadId": threadId, "namespace": namespace}
    if checkpointId is not None:
        built["checkpointId"] = checkpointId
    return built


@final
class WireTuple(TypedDict):
    threadId: str
    namespace: str
    parentId: NotRequired[str]
    checkpoint: WireCheckpoint
    metadata: dict[str, object]
    pendingWrites: list[tuple[str, str, str]]
    spent: NotRequired[int]
    triggers: NotRequired[list[str]]
    bookkeeping: NotRequired[dict[str, object]]
    takesInput: NotRequired[bool]


@final
class GetCheckpointResult(TypedDict):
    tuple: NotRequired[WireTuple]
    blobs: dict[str, str]


CallKind = Literal["model", "tool"]


@final
class Resend(TypedDict):
    key: str
    streams: NotRequired[bool]
    isAwaited: NotRequired[bool]
    options: NotRequired[dict[str, object]]


def resend(
    *,
    key: str,
    streams: bool | None = None,
    isAwaited: bool | None = None,
    options: dict[str, object] | None = None,
) -> Resend:
    built: Resend = {"key": key}
    if streams is not None:
        built["streams"] = streams
    if isAwaited is not None:
        built["isAwaited"] = isAwaited
    if options is not None:
        built["options"] = options
    return built


@final
class ModelRequest(TypedDict):
    messages: str
    setup: dict[str, object]
    order: float
    resend: NotRequired[Resend]


def model_request(
    *,
    messages: str,
    setup: dict[str, object],
    order: float,
    resend: Resend | None = None,
) -> ModelRequest:
    built: ModelRequest = {"messages": messages, "setup": setup, "order": order}
    if resend is not None:
        built["resend"] = resend
    return built


@final
class CallGate(TypedDict):
    taskId: str
    callKind: CallKind
    name: str
    input: str
    originalInput: NotRequired[str]
    parameters: NotRequired[dict[str, object]]
    request: NotRequired[ModelRequest]
    toolCallId: NotRequired[str]
    schema: NotRequired[dict[str, object]]
    error: NotRequired[GraphError]
    isPartial: NotRequired[bool]


def call_gate(
    *,
    taskId: str,
    callKind: CallKind,
    name: str,
    input: str,
    originalInput: str | None = None,
    parameters: dict[str, object] | None = None,
    request: ModelRequest | None = None,
    toolCallId: str | None = None,
    schema: dict[str, object] | None = None,
    error: GraphError | None = None,
    isPartial: bool | None = None,
) -> CallGate:
    built: CallGate = {"taskId": taskId, "callKind": callKind, "name": name, "input": input}
    if originalInput is not None:
        built["originalInput"] = originalInput
    if parameters is not None:
        built["parameters"] = parameters
    if request is not None:
        built["request"] = request
    if toolCallId is not None:
        built["toolCallId"] = toolCallId
    if schema is not None:
        built["schema"] = schema
    if error is not None:
        built["error"] = error
    if isPartial is not None:
        built["isPartial"] = isPartial
    return built


@final
class CallGateParams(TypedDict):
    runId: int
    gate: CallGate


@final
class CallVerdictInput(TypedDict):
    value: str
    kept: dict[str, str]


@final
class CallVerdictErrorType(TypedDict):
    name: str
    errorClass: NotRequired[str]
    errorFields: NotRequired[dict[str, object]]
    status: NotRequired[int]


ByHand = Literal["changed", "answered", "failed"]


@final
class CallVerdict(TypedDict):
    again: NotRequired[bool]
    input: NotRequired[CallVerdictInput]
    output: NotRequired[str]
    error: NotRequired[str]
    errorType: NotRequired[CallVerdictErrorType]
    checksArguments: NotRequired[bool]
    delayMs: NotRequired[float]
    questions: NotRequired[list[object]]
    stateWrites: NotRequired[list[tuple[str, str]]]
    storeItems: NotRequired[list[StoreItem]]
    reused: NotRequired[bool]
    byHand: NotRequired[ByHand]
    blobs: dict[str, str]


StoreReadOperation = Literal["get", "search", "listNamespaces"]


@final
class StoreRead(TypedDict):
    taskId: NotRequired[str]
    operation: StoreReadOperation
    namespace: list[str]
    key: NotRequired[str]
    query: NotRequired[str]
    filter: NotRequired[object]
    limit: NotRequired[float]
    offset: NotRequired[float]


def store_read(
    *,
    taskId: str | None = None,
    operation: StoreReadOperation,
    namespace: list[str],
    key: str | None = None,
    query: str | None = None,
    filter: object | None = None,
    limit: float | None = None,
    offset: float | None = None,
) -> StoreRead:
    built: StoreRead = {"operation": operation, "namespace": namespace}
    if taskId is not None:
        built["taskId"] = taskId
    if key is not None:
        built["key"] = key
    if query is not None:
        built["query"] = query
    if filter is not None:
        built["filter"] = filter
    if limit is not None:
        built["limit"] = limit
    if offset is not None:
        built["offset"] = offset
    return built


@final
class ReadStoreParams(TypedDict):
    runId: int
    read: StoreRead


@final
class StoreAnswer(TypedDict):
    result: NotRequired[str]
    blobs: dict[str, str]


@final
class ListCheckpointsParams(TypedDict):
    runId: int
    threadId: NotRequired[str]
    namespace: NotRequired[str]
    before: NotRequired[str]
    limit: NotRequired[float]
    filter: NotRequired[dict[str, object]]


def list_checkpoints_params(
    *,
    runId: int,
    threadId: str | None = None,
    namespace: str | None = None,
    before: str | None = None,
    limit: float | None = None,
    filter: dict[str, object] | None = None,
) -> ListCheckpointsParams:
    built: ListCheckpointsParams = {"runId": runId}
    if threadId is not None:
        built["threadId"] = threadId
    if namespace is not None:
        built["namespace"] = namespace
    if before is not None:
        built["before"] = before
    if limit is not None:
        built["limit"] = limit
    if filter is not None:
        built["filter"] = filter
    return built


@final
class ListCheckpointsResult(TypedDict):
    tuples: list[WireTuple]
    blobs: dict[str, str]


@final
class PromptParams(TypedDict):
    text: str
    printed: str
    masked: bool
    callers: list[SourceLocation]
    runId: NotRequired[int]
    taskId: NotRequired[str]
    callId: NotRequired[str]


def prompt_params(
    *,
    text: str,
    printed: str,
    masked: bool,
    callers: list[SourceLocation],
    runId: int | None = None,
    taskId: str | None = None,
    callId: str | None = None,
) -> PromptParams:
    built: PromptParams = {"text": text, "printed": printed, "masked": masked, "callers": callers}
    if runId is not None:
        built["runId"] = runId
    if taskId is not None:
        built["taskId"] = taskId
    if callId is not None:
        built["callId"] = callId
    return built


@final
class PromptResult(TypedDict):
    text: NotRequired[str]
    secrets: NotRequired[SecretTexts]
    refusal: NotRequired[str]
    isWithdrawn: NotRequired[bool]


@final
class CheckpointEvent(TypedDict):
    kind: Literal["checkpoint"]
    threadId: str
    namespace: str
    parentId: NotRequired[str]
    checkpoint: WireCheckpoint
    amends: NotRequired[bool]
    loadedId: NotRequired[str]
    metadata: dict[str, object]


def checkpoint_event(
    *,
    threadId: str,
    namespace: str,
    parentId: str | None = None,
    checkpoint: WireCheckpoint,
    amends: bool | None = None,
    loadedId: str | None = None,
    metadata: dict[str, object],
) -> CheckpointEvent:
    built: CheckpointEvent = {
        "kind": "checkpoint",
        "threadId": threadId,
        "namespace": namespace,
        "checkpoint": checkpoint,
        "metadata": metadata,
    }
    if parentId is not None:
        built["parentId"] = parentId
    if amends is not None:
        built["amends"] = amends
    if loadedId is not None:
        built["loadedId"] = loadedId
    return built


@final
class WritesEvent(TypedDict):
    kind: Literal["writes"]
    threadId: str
    namespace: str
    checkpointId: str
    taskId: str
    writes: list[tuple[str, str]]


def writes_event(
    *,
    threadId: str,
    namespace: str,
    checkpointId: str,
    taskId: str,
    writes: list[tuple[str, str]],
) -> WritesEvent:
    return {
        "kind": "writes",
        "threadId": threadId,
        "namespace": namespace,
        "checkpointId": checkpointId,
        "taskId": taskId,
        "writes": writes,
    }


@final
class LoopEvent(TypedDict):
    kind: Literal["loop"]
    namespace: str
    outerTaskId: NotRequired[str]
    shape: GraphShape
    stateless: NotRequired[bool]
    loadedId: NotRequired[str]


def loop_event(
    *,
    namespace: str,
    outerTaskId: str | None = None,
    shape: GraphShape,
    stateless: bool | None = None,
    loadedId: str | None = None,
) -> LoopEvent:
    built: LoopEvent = {"kind": "loop", "namespace": namespace, "shape": shape}
    if outerTaskId is not None:
        built["outerTaskId"] = outerTaskId
    if stateless is not None:
        built["stateless"] = stateless
    if loadedId is not None:
        built["loadedId"] = loadedId
    return built


@final
class LoopEndedEvent(TypedDict):
    kind: Literal["loopEnded"]
    namespace: str
    error: NotRequired[GraphError]
    within: NotRequired[list[str]]


def loop_ended_event(
    *,
    namespace: str,
    error: GraphError | None = None,
    within: list[str] | None = None,
) -> LoopEndedEvent:
    built: LoopEndedEvent = {"kind": "loopEnded", "namespace": namespace}
    if error is not None:
        built["error"] = error
    if within is not None:
        built["within"] = within
    return built


@final
class TaskStartedEvent(TypedDict):
    kind: Literal["taskStarted"]
    namespace: str
    taskId: str
    name: str
    input: NotRequired[str]
    callerId: NotRequired[str]
    handles: NotRequired[str]


def task_started_event(
    *,
    namespace: str,
    taskId: str,
    name: str,
    input: str | None = None,
    callerId: str | None = None,
    handles: str | None = None,
) -> TaskStartedEvent:
    built: TaskStartedEvent = {"kind": "taskStarted", "namespace": namespace, "taskId": taskId, "name": name}
    if input is not None:
        built["input"] = input
    if callerId is not None:
        built["callerId"] = callerId
    if handles is not None:
        built["handles"] = handles
    return built


@final
class TaskRetriedEvent(TypedDict):
    kind: Literal["taskRetried"]
    taskId: str
    error: NotRequired[GraphError]


def task_retried_event(*, taskId: str, error: GraphError | None = None) -> TaskRetriedEvent:
    built: TaskRetriedEvent = {"kind": "taskRetried", "taskId": taskId}
    if error is not None:
        built["error"] = error
    return built


@final
class TryEvent(TypedDict):
    kind: Literal["try"]
    taskId: str
    series: str


def try_event(*, taskId: str, series: str) -> TryEvent:
    return {"kind": "try", "taskId": taskId, "series": series}


TaskFinishedStatus = Literal["done", "failed", "handled", "interrupted", "cancelled"]


@final
class FaultyRouter(TypedDict):
    name: NotRequired[str]
    source: NotRequired[SourceLocation]
    strays: NotRequired[list[str]]
    choices: NotRequired[list[str]]
    hasFailed: NotRequired[bool]


def faulty_router(
    *,
    name: str | None = None,
    source: SourceLocation | None = None,
    strays: list[str] | None = None,
    choices: list[str] | None = None,
    hasFailed: bool | None = None,
) -> FaultyRouter:
    built: FaultyRouter = {}
    if name is not None:
        built["name"] = name
    if source is not None:
        built["source"] = source
    if strays is not None:
        built["strays"] = strays
    if choices is not None:
        built["choices"] = choices
    if hasFailed is not None:
        built["hasFailed"] = hasFailed
    return built


@final
class TaskOutput(TypedDict):
    goto: NotRequired[list[str]]
    routerAnswers: NotRequired[list[str]]
    faultyRouters: NotRequired[list[FaultyRouter]]
    unknownKeys: NotRequired[list[str]]
    leavesGraph: NotRequired[bool]
    isHandedUp: NotRequired[bool]
    hasUnanswered: NotRequired[bool]
    isPrebuilt: NotRequired[bool]


def task_output(
    *,
    goto: list[str] | None = None,
    routerAnswers: list[str] | None = None,
    faultyRouters: list[FaultyRouter] | None = None,
    unknownKeys: list[str] | None = None,
    leavesGraph: bool | None = None,
    isHandedUp: bool | None = None,
    hasUnanswered: bool | None = None,
    isPrebuilt: bool | None = None,
) -> TaskOutput:
    built: TaskOutput = {}
    if goto is not None:
        built["goto"] = goto
    if routerAnswers is not None:
        built["routerAnswers"] = routerAnswers
    if faultyRouters is not None:
        built["faultyRouters"] = faultyRouters
    if unknownKeys is not None:
        built["unknownKeys"] = unknownKeys
    if leavesGraph is not None:
        built["leavesGraph"] = leavesGraph
    if isHandedUp is not None:
        built["isHandedUp"] = isHandedUp
    if hasUnanswered is not None:
        built["hasUnanswered"] = hasUnanswered
    if isPrebuilt is not None:
        built["isPrebuilt"] = isPrebuilt
    return built


@final
class TaskFinishedEvent(TypedDict):
    kind: Literal["taskFinished"]
    taskId: str
    status: TaskFinishedStatus
    durationMs: float
    attempts: float
    cached: NotRequired[bool]
    error: NotRequired[GraphError]
    output: NotRequired[TaskOutput]


def task_finished_event(
    *,
    taskId: str,
    status: TaskFinishedStatus,
    durationMs: float,
    attempts: float,
    cached: bool | None = None,
    error: GraphError | None = None,
    output: TaskOutput | None = None,
) -> TaskFinishedEvent:
    built: TaskFinishedEvent = {
        "kind": "taskFinished",
        "taskId": taskId,
        "status": status,
        "durationMs": durationMs,
        "attempts": attempts,
    }
    if cached is not None:
        built["cached"] = cached
    if error is not None:
        built["error"] = error
    if output is not None:
        built["output"] = output
    return built


@final
class ConflictEvent(TypedDict):
    kind: Literal["conflict"]
    namespace: str
    key: str
    taskIds: list[str]
    hasReducer: bool


def conflict_event(*, namespace: str, key: str, taskIds: list[str], hasReducer: bool) -> ConflictEvent:
    return {"kind": "conflict", "namespace": namespace, "key": key, "taskIds": taskIds, "hasReducer": hasReducer}


@final
class MutationEvent(TypedDict):
    kind: Literal["mutation"]
    namespace: str
    key: str
    taskIds: list[str]


def mutation_event(*, namespace: str, key: str, taskIds: list[str]) -> MutationEvent:
    return {"kind": "mutation", "namespace": namespace, "key": key, "taskIds": taskIds}


@final
class RefusalEvent(TypedDict):
    kind: Literal["refusal"]
    namespace: str
    taskId: NotRequired[str]
    channel: str
    path: list[str | int]
    type: str
    reason: str


def refusal_event(
    *,
    namespace: str,
    taskId: str | None = None,
    channel: str,
    path: list[str | int],
    type: str,
    reason: str,
) -> RefusalEvent:
    built: RefusalEvent = {
        "kind": "refusal",
        "namespace": namespace,
        "channel": channel,
        "path": path,
        "type": type,
        "reason": reason,
    }
    if taskId is not None:
        built["taskId"] = taskId
    return built


@final
class Usage(TypedDict):
    input_tokens: float
    output_tokens: float
    total_tokens: float


@final
class CallEvent(TypedDict):
    kind: Literal["call"]
    taskId: str
    callKind: CallKind
    name: str
    agent: NotRequired[str]
    input: str
    output: NotRequired[str]
    parameters: NotRequired[dict[str, object]]
    usage: NotRequired[Usage]
    error: NotRequired[GraphError]
    within: NotRequired[list[str]]
    durationMs: float
    request: NotRequired[ModelRequest]
    reused: NotRequired[bool]
    byHand: NotRequired[ByHand]
    originalInput: NotRequired[str]
    toolCallId: NotRequired[str]
    again: NotRequired[bool]
    useId: NotRequired[str]
    errorClass: NotRequired[str]
    errorFields: NotRequired[dict[str, object]]
    stateWrites: NotRequired[list[tuple[str, str]]]
    isInTool: NotRequired[bool]
    isOutputRedacted: NotRequired[bool]


def call_event(
    *,
    taskId: str,
    callKind: CallKind,
    name: str,
    agent: str | None = None,
    input: str,
    output: str | None = None,
    parameters: dict[str, object] | None = None,
    usage: Usage | None = None,
    error: GraphError | None = None,
    within: list[str] | None = None,
    durationMs: float,
    request: ModelRequest | None = None,
    reused: bool | None = None,
    byHand: ByHand | None = None,
    originalInput: str | None = None,
    toolCallId: str | None = None,
    again: bool | None = None,
    useId: str | None = None,
    errorClass: str | None = None,
    errorFields: dict[str, object] | None = None,
    stateWrites: list[tuple[str, str]] | None = None,
    isInTool: bool | None = None,
    isOutputRedacted: bool | None = None,
) -> CallEvent:
    built: CallEvent = {
        "kind": "call",
        "taskId": taskId,
        "callKind": callKind,
        "name": name,
        "input": input,
        "durationMs": durationMs,
    }
    if agent is not None:
        built["agent"] = agent
    if output is not None:
        built["output"] = output
    if parameters is not None:
        built["parameters"] = parameters
    if usage is not None:
        built["usage"] = usage
    if error is not None:
        built["error"] = error
    if within is not None:
        built["within"] = within
    if request is not None:
        built["request"] = request
    if reused is not None:
        built["reused"] = reused
    if byHand is not None:
        built["byHand"] = byHand
    if originalInput is not None:
        built["originalInput"] = originalInput
    if toolCallId is not None:
        built["toolCallId"] = toolCallId
    if again is not None:
        built["again"] = again
    if useId is not None:
        built["useId"] = useId
    if errorClass is not None:
        built["errorClass"] = errorClass
    if errorFields is not None:
        built["errorFields"] = errorFields
    if stateWrites is not None:
        built["stateWrites"] = stateWrites
    if isInTool is not None:
        built["isInTool"] = isInTool
    if isOutputRedacted is not None:
        built["isOutputRedacted"] = isOutputRedacted
    return built


DifferenceWhat = Literal["streaming", "suppliedStore"]


@final
class DifferenceEvent(TypedDict):
    kind: Literal["difference"]
    what: DifferenceWhat


def difference_event(*, what: DifferenceWhat) -> DifferenceEvent:
    return {"kind": "difference", "what": what}


@final
class TokenEvent(TypedDict):
    kind: Literal["token"]
    taskId: str
    callId: str
    text: str


def token_event(*, taskId: str, callId: str, text: str) -> TokenEvent:
    return {"kind": "token", "taskId": taskId, "callId": callId, "text": text}


@final
class StorePutEvent(TypedDict):
    kind: Literal["storePut"]
    item: StoreItem
    taskId: NotRequired[str]
    useIds: NotRequired[list[str]]


def store_put_event(*, item: StoreItem, taskId: str | None = None, useIds: list[str] | None = None) -> StorePutEvent:
    built: StorePutEvent = {"kind": "storePut", "item": item}
    if taskId is not None:
        built["taskId"] = taskId
    if useIds is not None:
        built["useIds"] = useIds
    return built


StoreOperationName = Literal["get", "search", "put", "delete", "listNamespaces"]


@final
class StoreOperationEvent(TypedDict):
    kind: Literal["storeOperation"]
    taskId: str
    index: int
    operation: StoreOperationName
    namespace: list[str]
    key: NotRequired[str]
    options: NotRequired[str]
    value: NotRequired[str]
    before: NotRequired[str | None]
    result: NotRequired[str]
    isInTool: NotRequired[bool]
    error: NotRequired[GraphError]


def store_operation_event(
    *,
    taskId: str,
    index: int,
    operation: StoreOperationName,
    namespace: list[str],
    key: str | None = None,
    options: str | None = None,
    value: str | None = None,
    before: str | None | None = None,
    result: str | None = None,
    isInTool: bool | None = None,
    error: GraphError | None = None,
) -> StoreOperationEvent:
    built: StoreOperationEvent = {
        "kind": "storeOperation",
        "taskId": taskId,
        "index": index,
        "operation": operation,
        "namespace": namespace,
    }
    if key is not None:
        built["key"] = key
    if options is not None:
        built["options"] = options
    if value is not None:
        built["value"] = value
    if before is not None:
        built["before"] = before
    if result is not None:
        built["result"] = result
    if isInTool is not None:
        built["isInTool"] = isInTool
    if error is not None:
        built["error"] = error
    return built


@final
class CustomEvent(TypedDict):
    kind: Literal["custom"]
    taskId: str
    index: int
    name: NotRequired[str]
    data: str


def custom_event(*, taskId: str, index: int, name: str | None = None, data: str) -> CustomEvent:
    built: CustomEvent = {"kind": "custom", "taskId": taskId, "index": index, "data": data}
    if name is not None:
        built["name"] = name
    return built


RunnerEvent = (
    CheckpointEvent
    | WritesEvent
    | LoopEvent
    | LoopEndedEvent
    | TaskStartedEvent
    | TaskRetriedEvent
    | TryEvent
    | TaskFinishedEvent
    | ConflictEvent
    | MutationEvent
    | RefusalEvent
    | CallEvent
    | DifferenceEvent
    | TokenEvent
    | StorePutEvent
    | StoreOperationEvent
    | CustomEvent
)


@final
class Report(TypedDict):
    runId: int
    blobs: dict[str, str]
    events: list[RunnerEvent]
    gate: NotRequired[Gate]
    taskGate: NotRequired[TaskGate]


def report(
    *,
    runId: int,
    blobs: dict[str, str],
    events: list[RunnerEvent],
    gate: Gate | None = None,
    taskGate: TaskGate | None = None,
) -> Report:
    built: Report = {"runId": runId, "blobs": blobs, "events": events}
    if gate is not None:
        built["gate"] = gate
    if taskGate is not None:
        built["taskGate"] = taskGate
    return built


@final
class FilesNewsRead(TypedDict):
    path: str
    stamp: str


@final
class FilesNews(TypedDict):
    read: list[FilesNewsRead]
    written: list[str]


@final
class ProcessJoined(TypedDict):
    pass


@final
class EnvironmentNews(TypedDict):
    variables: dict[str, str]


@final
class GraphOriginPlace(TypedDict):
    file: str
    name: str


@final
class GraphOrigin(TypedDict):
    place: NotRequired[GraphOriginPlace]
    frames: NotRequired[list[SourceLocation]]
    graphId: NotRequired[str]


def graph_origin(
    *,
    place: GraphOriginPlace | None = None,
    frames: list[SourceLocation] | None = None,
    graphId: str | None = None,
) -> GraphOrigin:
    built: GraphOrigin = {}
    if place is not None:
        built["place"] = place
    if frames is not None:
        built["frames"] = frames
    if graphId is not None:
        built["graphId"] = graphId
    return built


@final
class CallBeganSettings(TypedDict):
    configurable: NotRequired[dict[str, object]]
    context: NotRequired[dict[str, object]]
    recursionLimit: NotRequired[int]


def call_began_settings(
    *,
    configurable: dict[str, object] | None = None,
    context: dict[str, object] | None = None,
    recursionLimit: int | None = None,
) -> CallBeganSettings:
    built: CallBeganSettings = {}
    if configurable is not None:
        built["configurable"] = configurable
    if context is not None:
        built["context"] = context
    if recursionLimit is not None:
        built["recursionLimit"] = recursionLimit
    return built


@final
class CallBegan(TypedDict):
    runId: int
    at: float
    threadId: NotRequired[str]
    origin: GraphOrigin
    shape: GraphShape
    hasCheckpointer: bool
    hasStore: bool
    settings: CallBeganSettings
    loadedId: NotRequired[str]
    resumes: NotRequired[bool]
    answer: NotRequired[object]
    unstored: NotRequired[dict[str, object]]


def call_began(
    *,
    runId: int,
    at: float,
    threadId: str | None = None,
    origin: GraphOrigin,
    shape: GraphShape,
    hasCheckpointer: bool,
    hasStore: bool,
    settings: CallBeganSettings,
    loadedId: str | None = None,
    resumes: bool | None = None,
    answer: object | None = None,
    unstored: dict[str, object] | None = None,
) -> CallBegan:
    built: CallBegan = {
        "runId": runId,
        "at": at,
        "origin": origin,
        "shape": shape,
        "hasCheckpointer": hasCheckpointer,
        "hasStore": hasStore,
        "settings": settings,
    }
    if threadId is not None:
        built["threadId"] = threadId
    if loadedId is not None:
        built["loadedId"] = loadedId
    if resumes is not None:
        built["resumes"] = resumes
    if answer is not None:
        built["answer"] = answer
    if unstored is not None:
        built["unstored"] = unstored
    return built


@final
class CallEnded(TypedDict):
    runId: int
    error: NotRequired[GraphError]


def call_ended(*, runId: int, error: GraphError | None = None) -> CallEnded:
    built: CallEnded = {"runId": runId}
    if error is not None:
        built["error"] = error
    return built


@final
class Trouble(TypedDict):
    message: str
    runId: NotRequired[int]


def trouble(*, message: str, runId: int | None = None) -> Trouble:
    built: Trouble = {"message": message}
    if runId is not None:
        built["runId"] = runId
    return built


class RunnerMethods(TypedDict):
    load: Callable[[LoadParams], Future[GraphDescription]]
    run: Callable[[RunParams], Future[RunResult]]
    hold: Callable[[HoldParams], Future[None]]
    abort: Callable[[AbortParams], Future[None]]
    configure: Callable[[ConfigureParams], Future[None]]
    evaluate: Callable[[EvaluateParams], Future[EvaluateResult]]
    runNode: Callable[[AsideCall], Future[RunNodeResult]]
    route: Callable[[AsideCall], Future[RouteResult]]
    tryCall: Callable[[TryCallParams], Future[TryCallResult]]
    findClients: Callable[[FindClientsParams], Future[FindClientsResult]]
    findGraphs: Callable[[FindGraphsParams], Future[FindGraphsResult]]
    conform: Callable[[ConformParams], Future[ConformResult]]
    checkContext: Callable[[CheckContextParams], Future[CheckContextResult]]
    writeTest: Callable[[WriteTestParams], Future[WriteTestResult]]
    listenForDebugger: Callable[[ListenForDebuggerParams], Future[ListenForDebuggerResult]]
    listSource: Callable[[ListSourceParams], Future[ListSourceResult]]
    readSource: Callable[[ReadSourceParams], Future[ReadSourceResult]]
    planTasks: Callable[[PlanTasksParams], Future[PlanTasksResult]]
    tryUpdate: Callable[[TryUpdateParams], Future[TryUpdateResult]]
    interruptId: Callable[[InterruptIdParams], Future[InterruptIdResult]]
    writeSource: Callable[[WriteSourceParams], Future[WriteSourceResult]]
    listStore: Callable[[ListStoreParams], Future[ListStoreResult]]
    putStore: Callable[[PutStoreParams], Future[None]]


class ApplicationMethods(TypedDict):
    finishCall: Callable[[FinishCallParams], Future[None]]
    secrets: Callable[[SecretsParams], Future[None]]


Params = TypeVar("Params")
Result = TypeVar("Result")


class HostMethod(Generic[Params, Result]):
    def __init__(self, name: str) -> None:
        self.name = name


class Notification(Generic[Params]):
    def __init__(self, name: str) -> None:
        self.name = name


GATE = HostMethod[GateParams, GateResult]("gate")
TASK_GATE = HostMethod[TaskGateParams, TaskGateResult]("taskGate")
GET_CHECKPOINT = HostMethod[GetCheckpointParams, GetCheckpointResult]("getCheckpoint")
CALL_GATE = HostMethod[CallGateParams, CallVerdict]("callGate")
READ_STORE = HostMethod[ReadStoreParams, StoreAnswer]("readStore")
LIST_CHECKPOINTS = HostMethod[ListCheckpointsParams, ListCheckpointsResult]("listCheckpoints")
PROMPT = HostMethod[PromptParams, PromptResult]("prompt")
REPORT = Notification[Report]("report")
FILES = Notification[FilesNews]("files")
JOINED = Notification[ProcessJoined]("joined")
ENVIRONMENT = Notification[EnvironmentNews]("environment")
BEGAN = Notification[CallBegan]("began")
ENDED = Notification[CallEnded]("ended")
TROUBLE = Notification[Trouble]("trouble")
