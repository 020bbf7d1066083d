"""All that touches LangGraph's private parts, as they are from 0.6 on. A new version can break only this folder."""
