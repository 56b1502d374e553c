// y = a * x + y
//
//     kiln run saxpy.cl --global 4 --arg a=2 --arg x=1,2,3,4 --arg y=10,20,30,40 --print y
kernel void saxpy(float a, global const float *x, global float *y) {
    size_t i = get_global_id(0);
    y[i] += a * x[i];
}
