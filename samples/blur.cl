// A blur along `step`, with the weights of distances 0 to `radius`. It has an argument of each kind, and
// docs/porting.md says how each binds. `tile` holds radius + 1 floats.
//
//     kiln run blur.cl --global 4,1 --local 4,1 --arg out=zeros:4 --arg weights=0.5,0.25 --arg radius=1 \
//         --arg in=4x1:0,0,0,0,8,0,0,0,0,0,0,0,0,0,0,0 --arg step=1,0 --arg tile=local:8 --print out
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void blur(global float *out, constant float *weights, int radius, read_only image2d_t in,
                 float2 step, local float *tile) {
    int item = get_local_id(1) * get_local_size(0) + get_local_id(0);
    for (int i = item; i <= radius; i += get_local_size(0) * get_local_size(1))
        tile[i] = weights[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    float2 centre = (float2)(get_global_id(0), get_global_id(1)) + 0.5f;
    float sum = 0;
    for (int i = -radius; i <= radius; i++)
        sum += tile[abs(i)] * read_imagef(in, nearest, centre + (float)i * step).x;
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}
