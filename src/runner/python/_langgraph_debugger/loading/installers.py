"""The command that installs a package into this interpreter, with the tool that the project uses."""

import sys
from importlib.metadata import PackageNotFoundError, distribution
from importlib.util import find_spec
from pathlib import Path

# A tool that keeps a lock file would undo whatever pip installs.
_BY_LOCK_FILE = {"uv.lock": "uv add", "poetry.lock": "poetry add", "pdm.lock": "pdm add"}
# The packages that agents often use, whose names on PyPI are not those that are imported.
_BY_MODULE = {
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "faiss": "faiss-cpu",
    "fitz": "pymupdf",
    "IPython": "ipython",
    "jwt": "pyjwt",
    "PIL": "pillow",
    "pptx": "python-pptx",
    "sklearn": "scikit-learn",
    "tavily": "tavily-python",
    "yaml": "pyyaml",
}


def package_of(module: str) -> str:
    return _BY_MODULE.get(module) or module.replace("_", "-").replace(".", "-")


def install_langgraph(versions: str = "") -> str:
    """The requirement is in double quotes, which every shell understands."""
    return install(f'"langgraph{versions}"' if versions else "langgraph")


def install(requirement: str) -> str:
    folders = [Path.cwd(), *Path.cwd().parents]
    tools = (tool for folder in folders for lock, tool in _BY_LOCK_FILE.items() if (folder / lock).is_file())
    if tool := next(tools, None):
        return f"{tool} {requirement}"
    if _installer() == "conda":
        return f"conda install -p {_word(sys.prefix)} -c conda-forge {requirement}"
    # The environments that uv makes have no pip.
    if not find_spec("pip") and _is_made_by_uv():
        return f"uv pip install --python {_word(sys.executable)} {requirement}"
    return f"{_word(sys.executable)} -m pip install {requirement}"


def _installer() -> str:
    try:
        return (distribution("langgraph").read_text("INSTALLER") or "").strip()
    except PackageNotFoundError:
        return ""


def _is_made_by_uv() -> bool:
    settings = Path(sys.prefix, "pyvenv.cfg")
    return settings.is_file() and b"\nuv =" in settings.read_bytes()


def _word(path: str) -> str:
    return f'"{path}"' if " " in path else path
