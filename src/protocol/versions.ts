/** The versions of LangGraph that the tests run on. An older one is refused, and a newer one runs if it fits. */
export const OLDEST_JAVASCRIPT_LANGGRAPH = "0.4.0";
export const NEWEST_JAVASCRIPT_LANGGRAPH = "1.7.5";
export const OLDEST_PYTHON_LANGGRAPH = "0.6.0";
export const NEWEST_PYTHON_LANGGRAPH = "1.3.6";

export const OLDEST_RUNTIMES = { Node: "20.6", Python: "3.10" };
