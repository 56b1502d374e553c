// LAUNCH: --global 4 --arg a=1.5 --arg x=1,2,3,4 --arg y=10,20,30,40 --print y
// EXPECT: 11.5 23 34.5 46
kernel void saxpy(float a, global const float *x, global float *y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}
