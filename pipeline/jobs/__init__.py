"""The steps that change a project. Each joins pure stages to the store."""
