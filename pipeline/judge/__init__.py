"""The LLM judge: metric library, prompt, schema and client."""
