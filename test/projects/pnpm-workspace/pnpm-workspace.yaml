packages:
  - "*"
overrides:
  # As a project locked at the time has it.
  "@langchain/langgraph-checkpoint@^1": 1.0.0
