"""What stands where text has been dropped."""

EXPIRED = "(The text has expired.)"  # by the retention setting
ERASED = "(Erased.)"  # in a study
