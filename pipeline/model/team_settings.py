from pipeline.model.section import Section


class DashboardSettings(Section):
    pass
