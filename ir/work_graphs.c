#include "ir/work_graphs.h"

const NodePort DEFAULT_NODE_PORT = {.shares_limit_with = UNSET};

const char *node_launch_name(NodeLaunch launch) {
#define X(name, text) text,
    static const char *const NAMES[] = {EACH_NODE_LAUNCH(X)};
#undef X
    return NAMES[launch];
}

DispatchGrid find_dispatch_grid(Layouts *layouts, const DataType *record) {
    DispatchGrid grid = {0};
    for (uint32_t i = 0; !grid.components && i < record->members.count; i++) {
        const DataMember *member = &record->members.items[i];
        const DataType *type = member->type;
        if (!member->is_dispatch_grid)
            grid = find_dispatch_grid(layouts, type);
        else if (type->kind == DATA_ARRAY)
            grid = (DispatchGrid){0, type->length, type->element->scalar};
        else
            grid = (DispatchGrid){0, type->columns, type->scalar};
        grid.offset += layout_of(layouts, record, LAYOUT_D3D_STRUCTURED)->offsets[i];
    }
    return grid;
}
