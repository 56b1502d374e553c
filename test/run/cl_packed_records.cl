// Words that are not aligned, in records of six bytes.
// SKIP: opencl: it leaves them undefined
// LAUNCH: --global 2 --arg records=1,2,3,4,5,6,7,8,9,10,11,12 --arg out=zeros:4 --print out --print records
// EXPECT: 0x06050403 0x04030201 0x0c0b0a09 0x0a090807
// EXPECT: 1 2 0 1 0 0 7 8 1 1 0 0
typedef struct Record {
    uchar bytes[6];
} Record;

kernel void read(global Record *records, global uint *out) {
    int i = get_global_id(0);
    out[2 * i] = *(global uint *)(records[i].bytes + 2);
    out[2 * i + 1] = *(global uint *)records[i].bytes;
    *(global uint *)(records[i].bytes + 2) = 256 + i;
}
