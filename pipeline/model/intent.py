OTHER = "other"  # where doubtful conversations go
LONGEST_NAME = 60
