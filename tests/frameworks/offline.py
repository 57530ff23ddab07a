"""Importing this turns off what the frameworks would send or fetch, and notes any attempt."""

import os
import sys

os.environ.update(
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_OFFLINE="1",
    LANGSMITH_TRACING="false",
    LANGCHAIN_TRACING_V2="false",
    LITELLM_LOCAL_MODEL_COST_MAP="True",
    OPENAI_AGENTS_DISABLE_TRACING="1",
    PYDANTIC_AI_NO_BANNER="1",
    PYDANTIC_AI_NO_VERSION_CHECK="1",
)

attempts = []


def _refuse_network(event, arguments):
    is_connection = event == "socket.connect" and isinstance(arguments[1], tuple)
    if is_connection or event in ("socket.getaddrinfo", "socket.gethostbyname"):
        attempts.append((event, arguments))
        raise OSError("these tests use no network")


sys.addaudithook(_refuse_network)
