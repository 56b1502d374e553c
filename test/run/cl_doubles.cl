// Doubles, with the functions that DXIL has no instruction for. Expected values are libm's.
// LAUNCH: --global 1 --local 1 --arg x=2,-2.5,0.1,1e300 --arg out=zeros:14 --print out
// EXPECT: 1.4142135623730951 -3 -2 -2 -3 0.09983341664682815 0.9950041652780258 7.38905609893065 690.7755278982137 \
//     0.1767766952966369 -0.5 5.551115123125783e-17 2.4668517113662407 1.4142135623730952e300
// TOLERANCE: 4e-15

kernel void doubles(global const double *x, global double *out) {
    *out++ = sqrt(x[0]);
    *out++ = floor(x[1]);
    *out++ = ceil(x[1]);
    *out++ = rint(x[1]);
    *out++ = round(x[1]);
    *out++ = sin(x[2]);
    *out++ = cos(x[2]);
    *out++ = exp(x[0]);
    *out++ = log(x[3]);
    *out++ = pow(x[0], x[1]);
    *out++ = fmod(x[1], x[0]);
    *out++ = fma(x[2], 10.0, -1.0);
    *out++ = atan2(x[0], x[1]);
    *out++ = hypot(x[3], x[3]);
}
