"""Each report as JSON and as text. Users script against the JSON: keys may only be added."""
