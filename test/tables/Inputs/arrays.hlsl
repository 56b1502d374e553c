RWTexture2D<float> Maps[2];
[numthreads(1, 1, 1)] void main() { Maps[1][uint2(0, 0)] = 1; }
