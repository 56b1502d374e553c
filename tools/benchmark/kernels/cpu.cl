// The kernels on which the CPU target is timed. Each reads `a` and `b`, writes `out`, and takes a size.
#define TILE 16
#define GROUP 256

kernel void stencil(global const float *a, global const float *b, global float *out, int n) {
    int x = get_global_id(0), y = get_global_id(1), at = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[at] = 0.2f * (a[at - 1] + a[at + 1] + a[at - n] + a[at + n] + b[at]);
}

kernel void product(global const float *a, global const float *b, global float *out, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0.0f;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
    out[y * n + x] = sum;
}

float normal_distribution(float d) {
    float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
    float tail = 0.39894228f * exp(-0.5f * d * d) * k *
                 (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.8212560f + k * 1.3302744f))));
    return d > 0.0f ? 1.0f - tail : tail;
}

// Black and Scholes's price of a call.
kernel void options(global const float *a, global const float *b, global float *out, int n) {
    int id = get_global_id(0);
    float price = 10.0f + 20.0f * a[id], strike = 10.0f + 20.0f * b[id], years = 0.5f + a[n - 1 - id];
    float spread = 0.3f * sqrt(years), d = (log(price / strike) + 0.065f * years) / spread;
    out[id] = price * normal_distribution(d) - strike * exp(-0.02f * years) * normal_distribution(d - spread);
}

kernel void reduction(global const float *a, global const float *b, global float *out, int n) {
    local float sums[GROUP];
    int id = get_global_id(0), item = get_local_id(0);
    sums[item] = id < n ? a[id] * b[id] : 0.0f;
    for (int busy = get_local_size(0) / 2; busy > 0; busy /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < busy)
            sums[item] += sums[item + busy];
    }
    if (item == 0)
        out[get_group_id(0)] = sums[0];
}

kernel void tiled_product(global const float *a, global const float *b, global float *out, int n) {
    local float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int x = get_global_id(0), y = get_global_id(1), column = get_local_id(0), row = get_local_id(1);
    float sum = 0.0f;
    for (int first = 0; first < n; first += TILE) {
        tile_a[row][column] = a[y * n + first + column];
        tile_b[row][column] = b[(first + row) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += tile_a[row][k] * tile_b[k][column];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[y * n + x] = sum;
}

kernel void bodies(global const float *a, global const float *b, global float *out, int n) {
    local float2 others[GROUP];
    int id = get_global_id(0), item = get_local_id(0);
    float2 self = (float2)(a[id], b[id]), pull = 0.0f;
    for (int first = 0; first < n; first += GROUP) {
        others[item] = (float2)(a[first + item], b[first + item]);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < GROUP; i++) {
            float2 offset = others[i] - self;
            float inverse = rsqrt(dot(offset, offset) + 0.01f);
            pull += offset * (inverse * inverse * inverse);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[id] = length(pull);
}
