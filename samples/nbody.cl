// One time step of bodies that all attract each other. A body is (x, y, z, mass).
//
//     kiln run nbody.cl --global 64 --arg bodies=0,0,0,1,2,0,0,8 --arg velocities=zeros:2 \
//         --arg moved=zeros:2 --arg count=2 --arg step=0.5 --arg softening=0 --print moved
#define GROUP 64

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void nbody(global const float4 *bodies, global float4 *velocities, global float4 *moved, uint count, float step,
           float softening) {
    local float4 others[GROUP];
    uint self = get_global_id(0), item = get_local_id(0);
    float4 body = self < count ? bodies[self] : 0.0f;
    float3 pull = 0.0f;
    for (uint first = 0; first < count; first += GROUP) {
        others[item] = first + item < count ? bodies[first + item] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = 0; i < GROUP; i++) {
            float4 other = others[i];
            float3 offset = other.xyz - body.xyz;
            float square = dot(offset, offset) + softening;
            pull += square > 0.0f ? offset * (other.w / (square * sqrt(square))) : 0.0f;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (self >= count)
        return;
    velocities[self].xyz += pull * step;
    moved[self] = (float4)(body.xyz + velocities[self].xyz * step, body.w);
}
