// SKIP: cpu opencl dxil: only on Vulkan does kiln run take @NAME
// LAUNCH: -E walk --device-addresses -cl-std=CL2.0 --global 1 --arg 'nodes={@nodes+32,1,2},{@nodes,10,20},{@nodes+16,100,200}' \
//   --arg out=0,0 --print out
// EXPECT: 111 222
// LAUNCH: -E scatter --device-addresses -cl-std=CL2.0 --global 2 --arg rows=@a+1,@b --arg a=0x11111111,0x11111111 \
//   --arg b=0x22222222,0x22222222 --arg count=0 --arg absent=null --arg wide=0.5,0,0,0,0,0,0,0 --print a --print b --print count \
//   --print wide
// EXPECT: 0x11030111 0x11111111
// EXPECT: 0x22220302 0x22222222
// EXPECT: 14
// EXPECT: 0.5 0 0 0 1.5 1 1 1
typedef struct Node {
    struct Node *next;
    int value;
    short other;
} Node;

typedef struct Row {
    global uchar *bytes;
} Row;

global int total = 5;

kernel void walk(global Node *nodes, global int *out) {
    int sums[2] = {0, 0}, *sum = sums;
    Node *node = nodes;
    do { // a ring: lavapipe crashes in a loop that ends at a null pointer
        sum[0] += node->value;
        sum[1] += node->other;
    } while ((node = node->next) != nodes);
    out[0] = sums[0];
    out[1] = sums[1];
}

kernel void scatter(global const Row *rows, global int *count, global int *absent, global double4 *wide) {
    Row row = rows[get_global_id(0)];
    row.bytes[0] = get_global_id(0) + 1;
    row.bytes[1] = 3;
    atomic_add(count, absent ? 100 : total + 2);
    if (get_global_id(0) == 1)
        wide[1] = wide[0] + 1;
}
