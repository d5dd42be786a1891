"""Opens the LLM that the params name, behind its cache."""

from pathlib import Path

from unskew.llm.cache import CachedLLM
from unskew.params import LLMParams, Runtime


def connect(params: LLMParams, runtime: Runtime, answers: Path) -> CachedLLM:
    if params.url:
        from unskew.llm.endpoint import EndpointLLM

        return CachedLLM(EndpointLLM(params), answers)
    from unskew.llm.local import LocalLLM

    return CachedLLM(LocalLLM(params, runtime), answers)
