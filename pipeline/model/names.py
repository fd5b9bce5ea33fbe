"""The names of the files and variables that users set. Quick to import, for `--help`."""

SETTINGS_FILE = "chatgauge.toml"
DATA_FOLDER = ".chatgauge"
PROJECT_VARIABLE = "CHATGAUGE_PROJECT"
KEY_VARIABLE = "CHATGAUGE_KEY"
