#include "targets/amdgpu/occupancy.h"

#include <string.h>

enum {
    FIRST_RDNA_GENERATION = 10,
    LDS_OF_A_UNIT = 64 * 1024,
    LDS_OF_GFX950 = 160 * 1024,
    BARRIERS_OF_A_UNIT = 16
};

static bool is_first_rdna(const Processor *processor) {
    return processor->generation == FIRST_RDNA_GENERATION && processor->features & HAS_XNACK;
}

static uint32_t most_waves(const Processor *processor) {
    if (processor->generation >= FIRST_RDNA_GENERATION)
        return is_first_rdna(processor) ? 20 : 16;
    return processor->features & HAS_UNIFIED_REGISTERS ? 8 : 10;
}

// A SIMD's vector registers are handed out in 64 steps, or in 128 on the first RDNA.
static uint32_t waves_by_vgprs(const Processor *processor, KernelNeeds needs) {
    uint32_t registers = processor->features & HAS_UNIFIED_REGISTERS ? 512 : 256;
    if (processor->generation >= FIRST_RDNA_GENERATION)
        registers =
            (processor->features & HAS_LARGE_REGISTER_FILE ? 768 : 512) * (needs.wave_size == 32 ? 2 : 1);
    return registers / (uint32_t)align_up(needs.vgprs ? needs.vgprs : 1,
                                          registers / (is_first_rdna(processor) ? 128 : 64));
}

static uint32_t waves_by_sgprs(const Processor *processor, KernelNeeds needs) {
    if (processor->generation >= FIRST_RDNA_GENERATION || !needs.sgprs)
        return UINT32_MAX;
    return processor->generation == 7 ? 512 / (uint32_t)align_up(needs.sgprs, 8) + (needs.sgprs > 104)
                                      : 800 / needs.sgprs;
}

static void limit_to(Occupancy *occupancy, uint64_t waves, const char *limit) {
    if (waves < occupancy->waves)
        *occupancy = (Occupancy){(uint32_t)waves, occupancy->most_waves, limit};
}

Occupancy occupancy_of(const Processor *processor, KernelNeeds needs) {
    Occupancy occupancy = {most_waves(processor), most_waves(processor), "none"};
    limit_to(&occupancy, waves_by_vgprs(processor, needs), "vgprs");
    limit_to(&occupancy, waves_by_sgprs(processor, needs), "sgprs");
    if (!needs.group_items || !needs.wave_size)
        return occupancy;
    uint64_t units = needs.spans_two_units ? 2 : 1,
             simds = processor->generation >= FIRST_RDNA_GENERATION ? 2 * units : 4;
    uint64_t group_waves = align_up(needs.group_items, needs.wave_size) / needs.wave_size;
    uint64_t lds = strcmp(processor->name, "gfx950") == 0 ? LDS_OF_GFX950 : LDS_OF_A_UNIT * units;
    if (needs.lds_bytes)
        limit_to(&occupancy, align_up(lds / needs.lds_bytes * group_waves, simds) / simds, "lds");
    uint64_t groups = occupancy.most_waves * simds / group_waves;
    if (group_waves > 1 && groups > BARRIERS_OF_A_UNIT * units)
        groups = BARRIERS_OF_A_UNIT * units;
    limit_to(&occupancy, align_up(groups * group_waves, simds) / simds, "group size");
    return occupancy;
}
