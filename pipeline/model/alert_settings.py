from pipeline.model.section import Section


class AlertSettings(Section):
    pass
