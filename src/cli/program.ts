/** The commands and flags of `langgraph-debugger`. */
import { setFlagsFromString } from "node:v8";
import { Command, Option } from "commander";
import { version } from "../../package.json";
import { Adapter } from "../adapter/adapter";
import { processLink } from "../session/targets/runner-process";
import { draw } from "./draw";
import { graphs } from "./graphs";
import { withFolders, withLoadOptions, withRuntime, withTrace } from "./launch-options";
import { mcp } from "./mcp";
import { record } from "./record";
import { replay } from "./replay";
import { goOn, run } from "./run";
import { show } from "./show";
import { addThreadCommands } from "./threads";

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const program = new Command("langgraph-debugger")
  .description("Run, draw and debug LangGraph graphs.")
  .version(version)
  .enablePositionalOptions()
  .exitOverride();

withTrace(program.command("dap"))
  .description("speak the Debug Adapter Protocol on standard input and output")
  .action(({ trace }: { trace?: string }) => {
    // A step leaves only short-lived garbage, for which V8 would grow the heap by 40 MB.
    setFlagsFromString("--optimize-for-size --semi-space-growth-factor=1");
    const adapter = new Adapter(processLink);
    if (trace) adapter.session.log.open(trace);
    adapter.on("ended", () => process.exit(0));
    adapter.start(process.stdin, process.stdout);
    process.stdin.on("end", () => adapter.shutdown());
    for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => adapter.shutdown());
  });

withLoadOptions(program.command("run"))
  .description("run one turn to its first stop; exit 0 at the end or an interrupt, 1 if the graph threw")
  .requiredOption("--input <json>", "the graph's input; any JSON may also be @FILE, or - for standard input")
  .option("--thread <id>", "the thread to go on with, or to begin under this id (default: a new one)")
  .option("--recursion-limit <steps>", "the most steps that the turn may take", Number)
  .option("--context <json>", "the run's context")
  .option("--configurable <json>", "the run's configurable values")
  .option("--json", "print only the final state, as JSON")
  .action(run);

withRuntime(program.command("continue"))
  .description("go on with a stored thread on today's code, to its next stop; it prints and exits as run does")
  .argument("<thread>", "its id, the start of that, or its name")
  .option("--graph <graph>", "the graph that it belongs to, also as a file or an id in langgraph.json")
  .option("--from-step <step>", "run this step again, on a new branch: its number, or an id that show prints")
  .option("--values <json>", "first replace these keys of the state; any JSON may also be @FILE, or -")
  .option("--answer <json>", "the answer to the interrupt; to several, an object by their ids")
  .option("--context <json>", "replace the turn's context")
  .option("--configurable <json>", "replace the turn's configurable values")
  .option("--recursion-limit <steps>", "the most steps that the turn may take", Number)
  .option("--json", "print only the final state, as JSON")
  .action(goOn);

withRuntime(program.command("mcp"))
  .description("serve a coding agent: speak the Model Context Protocol on standard input and output")
  .option("--wait <seconds>", "how long a tool waits for its run, which then goes on in the background", Number, 50)
  .option("--workspace", "run each graph in its own project's folder below --cwd, as the editor does")
  .addOption(new Option("--editors-python <executable>").hideHelp())
  .action(mcp);

withLoadOptions(program.command("replay"))
  .description("run threads again on today's code, with calls answered from the record; exit 1 if any differs")
  .argument(
    "[threads...]",
    "ids, kept or exported files, or folders of kept files (default: all of the graph's stored threads)",
  )
  .option("--ignore <key>", "a state key that may differ, or a member as key.member; may be repeated", collect)
  .option("--ignore-text <regex>", "text that may differ, in prompts and in the state; may be repeated", collect)
  .option("--junit <file>", "also write the results as JUnit XML")
  .option("--accept", "record the named files anew, with real model and tool calls")
  .option("--context <json>", "the credentials that the turns' context lacks, for --accept")
  .option("--configurable <json>", "the same for their configurable values")
  .option("--json", "print JSON")
  .action(replay);

withTrace(withFolders(program.command("record")))
  .description("run a command, and store every graph call in it and in the Node and Python processes that it starts")
  .argument("<command...>", "the program and its arguments, after --")
  .passThroughOptions()
  .action(record);

withLoadOptions(program.command("draw")).description("print the graph as Mermaid text").action(draw);

withFolders(program.command("graphs"))
  .description("list the graphs of the project's langgraph.json files, scripts and notebooks, and run none")
  .option("--json", "print JSON")
  .action(graphs);

withFolders(program.command("show"))
  .description("print a stored thread's turns, steps, calls and findings, and how it stopped; it runs no code")
  .argument("[thread]", "its id, the start of that, or its name (default: the newest)")
  .option("--graph <graph>", "the graph that it belongs to, also as a file or an id in langgraph.json")
  .option("--step <step>", "only this step, in detail: its number, or a checkpoint's id as the digest prints it")
  .option("--json", "print JSON, with whole values")
  .action(show);

addThreadCommands(program);
