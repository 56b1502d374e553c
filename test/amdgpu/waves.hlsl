// RUN: kiln compile %s -T cs_6_0 -E sums -t amdgpu -mcpu=gfx900 -S | FileCheck %s --check-prefixes=SUMS,GFX9
// RUN: kiln compile %s -T cs_6_0 -E sums -t amdgpu -mcpu=gfx1100 -S | FileCheck %s --check-prefixes=SUMS,GFX11
// SUMS: row_shr:1
// SUMS: row_shr:8
// GFX9: row_bcast:31
// GFX11: v_permlanex16_b32
// SUMS: v_readlane_b32

// A wave operation just before a break stays in its loop, so each lane counts itself alone.
// RUN: kiln compile %s -T cs_6_0 -E alone -t amdgpu -S | FileCheck %s --check-prefix=ALONE
// ALONE: Loop Header
// ALONE: in Loop
// ALONE: s_bcnt1

RWStructuredBuffer<uint> Out;

[numthreads(64, 1, 1)]
void sums(uint lane : SV_GroupIndex) { Out[lane] = WaveActiveSum(Out[lane]); }

[numthreads(64, 1, 1)]
void alone(uint lane : SV_GroupIndex) {
    for (uint turn = 0; turn < 64; turn++)
        if (turn == lane) {
            Out[lane] = WaveActiveCountBits(true);
            break;
        }
}
