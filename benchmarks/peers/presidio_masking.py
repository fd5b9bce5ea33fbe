"""Mask texts with Presidio at its default settings, for benchmarks/masking.py.

It runs in an environment of its own, which docs/privacy.md describes. Standard input is a JSON
object of named lists of texts; standard output gives each list masked, with its CPU time.
"""

import gc
import json
import sys
import time

import tldextract
from presidio_analyzer import AnalyzerEngine
from presidio_anonymizer import AnonymizerEngine


def main() -> None:
    # Otherwise its email check downloads a list of domain suffixes.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=())
    analyzer, anonymizer = AnalyzerEngine(), AnonymizerEngine()

    def mask(text: str) -> str:
        return anonymizer.anonymize(text, analyzer.analyze(text, language="en")).text

    mask("Load what loads on first use, before the clock starts: ann@example.com")
    results = {}
    for name, texts in json.load(sys.stdin).items():
        gc.collect()
        started = time.process_time()
        masked = [mask(text) for text in texts]
        results[name] = {"texts": masked, "seconds": time.process_time() - started}
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
