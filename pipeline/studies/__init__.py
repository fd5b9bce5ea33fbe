"""The rules of a blind pairwise study, and the files that go in and out of one."""
