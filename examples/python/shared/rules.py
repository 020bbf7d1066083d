"""What the stand-in model says. Like a real model, it knows only the messages that it is sent."""

import json
import re
from itertools import takewhile

from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatGeneration

NUMBER = r"(-?(?:0|[1-9]\d*)(?:\.\d+)?)"
TIMES = "\N{MULTIPLICATION SIGN}"
MULTIPLY = re.compile(rf"multiply {NUMBER} (?:and|by|with) {NUMBER}", re.IGNORECASE)
ARITHMETIC = re.compile(rf"{NUMBER} ?(plus|minus|times|divided by|[-+*/x{TIMES}]) ?{NUMBER}", re.IGNORECASE | re.ASCII)
SYMBOLS = {"plus": "+", "minus": "-", "times": "*", "x": "*", TIMES: "*", "divided by": "/"}
INTRODUCTION = re.compile(r"my name is ([^\W\d_]+)", re.IGNORECASE)


def text_of(message: BaseMessage) -> str:
    return str(ChatGeneration(message=message).text)


def reply_to(messages: list[BaseMessage], tools: list[str]) -> tuple[str, list[dict]]:
    """The reply's text and its tool calls."""
    results = [*takewhile(lambda message: message.type == "tool", reversed(messages))]
    if results:
        lines = [f"**{result.name}**: {text_of(result)}" for result in reversed(results)]
        return "\n\n".join(["Here is what the tools gave me, a stand-in model.", *lines]), []

    said = [text_of(message) for message in messages if message.type == "human"]
    question = said[-1] if said else ""
    calls = [call for call in calls_for(question) if call["name"] in tools]
    return ("", calls) if calls else (small_talk(question, said), [])


def calls_for(question: str) -> list[dict]:
    calls: list[dict] = []
    if re.search("news|뉴스", question, re.IGNORECASE):
        calls.append({"name": "search_news", "args": {"query": question}})
    if arithmetic := ARITHMETIC.search(MULTIPLY.sub(r"\1 * \2", question)):
        a, word, b = json.loads(arithmetic[1]), arithmetic[2].lower(), json.loads(arithmetic[3])
        operator = SYMBOLS.get(word, word)
        calls.append({"name": "calculator", "args": {"a": a, "operator": operator, "b": b}})
        if operator == "*":
            calls.append({"name": "multiply", "args": {"a": a, "b": b}})
    if re.search(r"\btime\b|몇 시", question, re.IGNORECASE):
        calls.append({"name": "current_time", "args": {}})
    return calls


def small_talk(question: str, said: list[str]) -> str:
    names = [name for text in said for name in INTRODUCTION.findall(text)]
    if INTRODUCTION.search(question):
        return f"Nice to meet you, {names[-1]}. I am a stand-in model."
    if "my name" in question.lower():
        return f"Your name is {names[-1]}." if names else "I do not know your name."
    if re.match(r"\s*(hello|hi|hey)\b", question, re.IGNORECASE):
        return "Hello! I am a rule-based stand-in for a model. Set `OPENAI_API_KEY` in `.env` to talk to a real one."
    return f"I am a stand-in model and have no rule for that. I can see {len(said)} of your messages."
