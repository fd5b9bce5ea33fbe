"""Judges conversations with phoenix-evals, tuned. It runs in an environment of its own.

python phoenix_judging.py BASE_URL CONVERSATIONS.jsonl METRIC…
"""

import asyncio
import json
import sys
from pathlib import Path

import pandas as pd
from phoenix.evals import LLM, async_evaluate_dataframe, create_classifier

url, path, *metrics = sys.argv[1:]
llm = LLM(
    provider="openai",
    model="test-model",
    base_url=url,
    api_key="none",
    initial_per_second_request_rate=200,
)
evaluators = [
    create_classifier(
        name=name,
        prompt_template=f"Does this conversation succeed on {name}? Answer yes or no.\n{{chat}}",
        llm=llm,
        choices=["yes", "no"],
    )
    for name in metrics
]
chats = [
    "\n".join(f"{m['role']}: {m['content']}" for m in json.loads(line)["messages"])
    for line in Path(path).read_bytes().splitlines()
]
table = pd.DataFrame({"chat": chats})
asyncio.run(
    async_evaluate_dataframe(
        dataframe=table, evaluators=evaluators, concurrency=20, hide_tqdm_bar=True
    )
)
