from pipeline.model.section import Section


class StoreSettings(Section):
    pass


class WarehouseSettings(Section):
    pass


class ClusterSettings(Section):
    pass
